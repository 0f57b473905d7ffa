import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import type { Page } from 'playwright-core';
import { findChromium, MISSING_CHROMIUM } from '../../../../scripts/find-chromium.ts';
import { inSandbox } from '../../sandbox.ts';
import { deploy, type TargetOptions } from '../clusters.ts';
import { printHeading, printTimings } from './table.ts';

/** The built package, as a bundler gives it to an application, and the suite. */
async function pageScript(): Promise<string> {
  const { outputFiles } = await build({
    stdin: {
      contents: "export * from 'xpaxos'; export * from './bench/src/targets/wide/suite.ts';",
      resolveDir: fileURLToPath(new URL('../../../..', import.meta.url)),
    },
    tsconfigRaw: {},
    bundle: true,
    platform: 'browser',
    globalName: 'bench',
    write: false,
  });
  return outputFiles[0]!.text;
}

function timeIn(page: Page, options: TargetOptions, machine: 'log' | 'kv'): Promise<void> {
  const [connect, time] = machine === 'log' ? ['connectLog', 'timeLog'] : ['connect', 'timeStore'];
  return inSandbox(options.dir, async (sandbox) => {
    const member = (await deploy(sandbox, machine)).as('client');
    const [cluster, key] = [readFileSync(member.cluster, 'utf8'), readFileSync(member.key, 'utf8')];
    const connecting = `bench.${connect}({ cluster: ${cluster}, key: ${key} })`;
    await page.evaluate(`${connecting}.then((handle) => (globalThis.handle = handle).ready())`);
    await printTimings(options, (round) => page.evaluate(`bench.${time}(handle, ${JSON.stringify(round)})`));
    await page.evaluate('handle.close()');
  });
}

export async function browser(options: TargetOptions): Promise<void> {
  const executablePath = findChromium();
  if (!executablePath) throw new Error(`${MISSING_CHROMIUM}.`);
  // Loaded late, since its heap would slow the garbage collector in every other measurement.
  const { chromium } = await import('playwright-core');
  // Chromium lets a page reach loopback only if it came from there.
  await using server = createServer((_, response) => response.setHeader('content-type', 'text/html').end());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  await using running = await chromium.launch({ executablePath, args: ['--disable-gpu'] });
  const page = await running.newPage();
  await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  await page.addScriptTag({ content: await pageScript() });
  printHeading(`From a page in Chromium ${running.version()}`);
  await timeIn(page, options, 'log');
  await timeIn(page, options, 'kv');
}
