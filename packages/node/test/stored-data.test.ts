// Data of every stored format must open in every later release. scripts/record-stored-data.ts makes the fixtures.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { expect, test } from 'vitest';
import { allCaughtUp, checksumsIn, clientOf, filesIn, fixture, newCluster, PATIENT } from './support.ts';

const ARCHIVES = readdirSync(fixture('.')).filter((name) => name.startsWith('stored-format-'));

async function unpack(archive) {
  const cluster = await newCluster(3);
  const replicas = () => JSON.parse(readFileSync(cluster.file, 'utf8')).replicas;
  const free = replicas();
  execFileSync('tar', ['-xzf', fixture(archive), '--no-same-owner', '-C', cluster.directory]);
  cluster.configure({
    replicas: replicas().map((replica, index) => ({ ...replica, address: free[index].address })),
  });
  return cluster;
}

test.each(ARCHIVES)('%s opens whole, with no repair', async (archive) => {
  const cluster = await unpack(archive);
  await cluster.start(cluster.ids, fixture('bank.js'));
  const client = await clientOf(cluster);
  await client.commands.transfer({ from: 'a', to: 'b', amount: 2n }, PATIENT);
  expect(await client.queries.balances(undefined, PATIENT)).toEqual([2n ** 70n - 42n, 2n ** 70n + 42n]);
  const { accounts, flagged } = await client.queries.all(undefined, PATIENT);
  expect(accounts.get('b')).toMatchObject({ opened: expect.any(Date), seal: Uint8Array.of(1) });
  expect(flagged).toEqual(new Set(['b']));
  expect((await allCaughtUp(client)).faults).toEqual([]);
  expect(cluster.logs()).not.toMatch(/damaged|recovering|diverged|Fetching/);
});

test.each([/\.lock$/, /\.meta$/, /\.wal$/])(
  'a newer format of %s is refused and left alone',
  async (pattern) => {
    const cluster = await unpack('stored-format-1.tgz');
    const data = cluster.data('r0');
    const path = filesIn(data).find((each) => pattern.test(each));
    const bytes = readFileSync(path);
    bytes.writeUInt32LE(1000, 8);
    bytes.writeUInt32LE(crc32(bytes.subarray(0, 28)), 28);
    writeFileSync(path, bytes);
    const before = checksumsIn(data);

    const { code, stderr } = await cluster.xpaxos(
      'r0',
      'serve',
      '--data',
      data,
      '--machine',
      fixture('bank.js'),
    );
    expect(code).not.toBe(0);
    expect(stderr).toMatch(/UNSUPPORTED_VERSION.*1000.*Upgrade xpaxos/i);
    expect(checksumsIn(data)).toEqual(before);
  },
);
