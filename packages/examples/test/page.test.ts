import { once } from 'node:events';
import { get } from 'node:http';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { newPage } from '../../browser/test/chromium.ts';
import { until } from '../src/harness/conditions.ts';
import { startNode } from '../src/harness/processes.ts';

const MAIN = fileURLToPath(new URL('../src/page/main.ts', import.meta.url));
const SOON = { timeout: 30_000, interval: 25 };

async function startExample() {
  const example = startNode(['--import=tsx', MAIN]);
  onTestFinished(() => example.kill('SIGTERM'));
  const url = await until('the page to be served', () => {
    if (!example.running) throw new Error(example.output.stderr);
    return /Open (\S+)/.exec(example.output.stdout)?.[1];
  });
  const printed = [...example.output.stdout.matchAll(/(r\d): kill -9 (\d+)/g)];
  return { example, url, pids: new Map(printed.map(([, id, pid]) => [id, Number(pid)])) };
}

test('the page counts exactly through kill -9 of the primary', async ({ skip }) => {
  const page = await newPage(skip);
  const errors = [];
  page.on('pageerror', (error) => errors.push(error));
  const { example, url, pids } = await startExample();
  const shown = (selector) => expect.poll(() => page.textContent(selector), SOON);

  await page.goto(url);
  await shown('#count').toBe('0');
  await page.getByRole('button', { name: 'Add 100' }).click();
  await shown('#count').toBe('100');
  await shown('#primary').toMatch(/^r\d$/);
  const [primary, view] = [await page.textContent('#primary'), Number(await page.textContent('#view'))];

  // The clicks never pause, so that some are in flight when the primary dies.
  const clicking = await page.evaluateHandle(() => {
    const state = { clicks: 0 };
    state.timer = setInterval(() => {
      document.querySelector('button[value="1"]').click();
      state.clicks++;
    }, 10);
    return state;
  });
  await expect.poll(async () => Number(await page.textContent('#count')), SOON).toBeGreaterThan(120);
  process.kill(pids.get(primary), 'SIGKILL');
  await shown('#primary').not.toBe(primary);
  const clicks = await clicking.evaluate((state) => (clearInterval(state.timer), state.clicks));
  await shown('#calls').toBe(`${clicks + 1} confirmed, 0 waiting`);

  await page.getByRole('button', { name: 'Add 10', exact: true }).click();
  const total = (110 + clicks).toLocaleString('en');
  await shown('#calls').toBe(`${clicks + 2} confirmed, 0 waiting`);
  await shown('#count').toBe(total);
  const receipt = page.locator('#receipts .write').first();
  await expect
    .poll(async () => Number(await receipt.locator('.view').textContent()), SOON)
    .toBeGreaterThan(view);
  expect((await receipt.locator('.signer').allTextContents()).toSorted()).toEqual(
    [...pids.keys()].filter((id) => id !== primary),
  );
  expect([await page.textContent('#problem'), errors]).toEqual(['', []]);

  // A new client reads the final state, where the first could have been passing through the right count.
  await page.reload();
  await shown('#count').toBe(total);

  expect((await example.kill('SIGINT')).code).toBe(130);
  for (const pid of pids.values()) expect(() => process.kill(pid, 0)).toThrow('ESRCH');
});

test("the key is served only under loopback's names", async () => {
  const { url } = await startExample();
  const statusFor = async (name) => {
    const headers = { host: `${name}:${new URL(url).port}` };
    const [response] = await once(get(`${url}client.key`, { headers }), 'response');
    return response.resume().statusCode;
  };
  expect([await statusFor('localhost'), await statusFor('other.example')]).toEqual([200, 403]);
});
