import { hash, X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { defineMachine, openLog, Rejection } from 'xpaxos';
import { connect, verifyEvidence } from 'xpaxos/browser';
import { embed, newCluster } from '../../node/test/support.ts';
import { newTlsCluster, pemFilesFor } from '../../node/test/tls-support.ts';
import { newPage } from './chromium.ts';

const parsed = (paths) =>
  Object.fromEntries(
    Object.entries(paths).map(([name, path]) => [name, JSON.parse(readFileSync(path, 'utf8'))]),
  );

/** Bundles the built package as an application would. esbuild fails on any Node built-in. */
async function bundled(specifier) {
  const { outputFiles, metafile } = await build({
    stdin: {
      contents: `export * from '${specifier}'`,
      resolveDir: fileURLToPath(new URL('../../..', import.meta.url)),
    },
    tsconfigRaw: {},
    bundle: true,
    platform: 'browser',
    globalName: 'xpaxos',
    metafile: true,
    write: false,
  });
  return { script: outputFiles[0].text, inputs: Object.keys(metafile.inputs) };
}

test.each(['xpaxos', 'xpaxos/browser'])(
  '%s bundles for a browser with nothing of Node',
  async (specifier) => {
    const { inputs } = await bundled(specifier);
    expect(inputs).toContain('dist/browser.js');
    expect(inputs.join()).not.toMatch(/sodium|\/ws\/|bufferutil/);
  },
);

test('a path, a URL or a missing option is refused with the remedy', async () => {
  const paths = (await newCluster(1)).as('client');
  const { cluster, key } = parsed(paths);
  for (const [options, words] of [
    [{ cluster: paths.cluster, key }, /"cluster" option: it is a path.*parsed cluster file/],
    [{ cluster, key: new URL('file:///client.key') }, /"key" option: it is a path.*parsed key file/],
    [{ cluster }, /"key" option: it is missing/],
    [undefined, /options are missing/],
  ]) {
    await expect(connect(options)).rejects.toMatchObject({
      code: 'BAD_CONFIG',
      message: expect.stringMatching(words),
    });
  }
  expect(() => verifyEvidence(paths.cluster, '')).toThrow('it is a path');
  expect(() => verifyEvidence(cluster, 'nonsense')).toThrow(
    expect.objectContaining({ code: 'BAD_EVIDENCE' }),
  );
});

const mirror = defineMachine({
  name: 'mirror',
  initial: () => ({}),
  commands: {
    reflect: (_, value) => value,
    refuse() {
      throw new Rejection('REFUSED', { balance: 5n });
    },
  },
  queries: {},
});

test("values, rejections and a change of members reach a page, through its own server's port", async ({
  skip,
}) => {
  const page = await newPage(skip);
  const cluster = await newCluster(1);
  const options = parsed(cluster.as('admin'));
  const url = new URL(`http://${options.cluster.replicas[0].address}`);
  const server = createServer((_, response) => response.setHeader('content-type', 'text/html').end());
  await once(server.listen(Number(url.port), url.hostname), 'listening');
  onTestFinished(() => void server.close());
  await embed(cluster, 'r0', { machine: mirror, server });

  await page.goto(url.href);
  await page.addScriptTag({ content: (await bundled('xpaxos')).script });
  const seen = await page.evaluate(async (options) => {
    const { connect, generateKey, Rejection } = globalThis.xpaxos;
    const client = await connect(options);
    // Large enough for Chromium to split the frame.
    const bytes = Uint8Array.from({ length: 2 ** 20 }, (_, at) => at % 251);
    const back = await client.commands.reflect(new Map([['é😀', { bytes, big: 2n ** 70n }]]));
    const { bytes: backBytes, big } = back.get('é😀');
    const rejection = await client.commands.refuse().catch((error) => error);
    const { clients } = await client.members.addClient({ id: 'page', ...(await generateKey()) });
    await client.close();
    return {
      added: clients.at(-1).id,
      isSame: backBytes.length === bytes.length && backBytes.every((byte, at) => byte === bytes[at]),
      big,
      rejection: [rejection instanceof Rejection, rejection.code, rejection.details],
      afterClose: await client.commands.reflect(1).catch(({ code }) => code),
    };
  }, options);
  expect(seen).toEqual({
    added: 'page',
    isSame: true,
    big: 2n ** 70n,
    rejection: [true, 'REFUSED', { balance: 5n }],
    afterClose: 'CLOSED',
  });
});

test('a page appends to a log, tails it and checks a receipt', async ({ skip }) => {
  const page = await newPage(skip);
  const cluster = await newCluster(1);
  const replica = await openLog({ ...cluster.as('r0'), data: cluster.data('r0') });
  onTestFinished(() => replica.close());
  const options = parsed(cluster.as('client'));

  // The replica's own notice will do for a page on loopback.
  await page.goto(`http://${options.cluster.replicas[0].address}/`);
  await page.addScriptTag({ content: (await bundled('xpaxos/browser')).script });
  const seen = await page.evaluate(async (options) => {
    const { connectLog, verifyReceipt } = globalThis.xpaxos;
    const log = await connectLog(options);
    const tailed = log.tail({ from: 1 })[Symbol.asyncIterator]().next();
    const { index } = await log.append('first');
    return [(await tailed).value, verifyReceipt(options.cluster, await log.receipt(index))];
  }, options);
  expect(seen).toMatchObject([
    { index: 1, value: 'first' },
    { index: 1, value: 'first' },
  ]);
});

test('an https page calls over wss, if the replica shows a certificate that the browser trusts', async ({
  skip,
}) => {
  const cluster = await newTlsCluster();
  const { files, cert, key } = await pemFilesFor(cluster);
  const publicKey = new X509Certificate(cert).publicKey.export({ type: 'spki', format: 'der' });
  const page = await newPage(skip, [
    `--ignore-certificate-errors-spki-list=${hash('sha256', publicKey, 'base64')}`,
  ]);
  const site = createHttpsServer({ cert, key }, (_, response) =>
    response.setHeader('content-type', 'text/html').end(),
  );
  await once(site.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void site.close());
  await page.goto(`https://127.0.0.1:${site.address().port}/`);
  await page.addScriptTag({ content: (await bundled('xpaxos')).script });
  const pinnedOnly = await embed(cluster, 'r0');
  const complaint = page.waitForEvent('console', (message) => message.text().includes('ERR_CERT'));
  const client = await page.evaluateHandle(
    (options) => globalThis.xpaxos.connect(options),
    parsed(cluster.as('client')),
  );
  const add = (timeoutMs) =>
    client.evaluate(
      ({ commands }, timeoutMs) => commands.add(5, { timeoutMs }).catch(({ code }) => code),
      timeoutMs,
    );
  expect(await add(500)).toBe('TIMEOUT');
  await complaint;
  await pinnedOnly.close();
  await embed(cluster, 'r0', { tls: files });
  expect(await add(30_000)).toBe(5);
});
