import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { connectLog } from 'xpaxos';
import { Roster, toFault, Verifier } from '@xpaxos/core/internal';
import { nativeCrypto } from '@xpaxos/crypto';
import { CLI, freePorts, newCluster, PATIENT, until } from './support.ts';

const file = (name) => JSON.parse(readFileSync(name, 'utf8'));

/** That r1 signed two heads for one position. */
function evidenceIn(cluster) {
  const verifier = new Verifier(new Roster(file(cluster.file), nativeCrypto), nativeCrypto);
  const signer = nativeCrypto.signer(file(cluster.as('r1').key).secretKey);
  const [signed, other] = ['a', 'b'].map((digit) =>
    verifier.sign(signer, 1, {
      kind: 'COMMIT',
      view: 1,
      position: 1,
      head: digit.repeat(64),
      digest: '-',
      startView: 0,
    }),
  );
  return toFault(verifier.roster, { type: 'equivocation', signed, other }).evidence;
}

test('a backup under load verifies, and restores with every record that was acknowledged before it began', async () => {
  const cluster = await newCluster(3);
  const path = (name) => join(cluster.directory, name);
  const run = (...args) => cluster.node(CLI, ...args).exited;
  const connected = async (options) => {
    const log = await connectLog({ ...cluster.as('client'), ...options });
    onTestFinished(() => log.close());
    return log;
  };
  cluster.configure({ checkpointBytes: 256 * 1024 });
  await cluster.start(cluster.ids, 'log');
  const log = await connected();

  const acknowledged = new Map();
  let [sent, isLoading] = [0, true];
  const load = Array.from({ length: 64 }, async () => {
    while (isLoading) {
      const value = String(sent++).padEnd(200, '.');
      acknowledged.set((await log.append(value, PATIENT)).index, value);
    }
  });
  await until('a few checkpoints', () => acknowledged.size > 4000);
  const before = new Map(acknowledged);
  const taken = await cluster.xpaxos('admin', 'backup', path('backup'), '--json');
  isLoading = false;
  await Promise.all(load);
  expect(taken.code, taken.stderr).toBe(0);
  expect(JSON.parse(taken.stdout).checkpoint).toBeGreaterThan(0);
  writeFileSync(path('receipt'), await log.receipt(7));
  writeFileSync(path('cut'), readFileSync(path('backup')).subarray(0, -1));
  const primary = (await log.status()).primary;
  await cluster.kill(cluster.ids);

  const hosts = (await freePorts(3)).map((port) => `127.0.0.1:${port}`).join();
  const old = ['--cluster', cluster.file];
  const [verified, listed, killed, operations, receipt, evidence, cut, beyond, restoring] = await Promise.all(
    [
      run('verify', path('backup'), ...old, '--json'),
      run('inspect', path('backup'), '--json'),
      run('inspect', cluster.data(primary), ...old, '--from', String(sent)),
      run('inspect', cluster.data(primary), ...old, '--operations'),
      run('verify', path('receipt'), ...old),
      run('verify', evidenceIn(cluster), ...old),
      run('verify', path('cut')),
      run('inspect', path('backup'), '--from', '99999999'),
      run('restore', path('backup'), path('new'), '--hosts', hosts, '--tls', '--json'),
    ],
  );
  const lacking = (records) => [...before].filter(([index, value]) => records[index - 1]?.value !== value);
  const records = listed.stdout.trim().split('\n').map(JSON.parse);
  expect(lacking(records)).toEqual([]);
  expect(JSON.parse(verified.stdout)).toMatchObject({
    kind: 'backup',
    records: { first: 1, last: records.length },
  });
  expect(beyond).toMatchObject({
    code: 0,
    stdout: '',
    stderr: `The log ends at record ${records.length}.\n`,
  });
  expect(killed.stdout).toMatch(new RegExp(`^${sent}\\?? .* "${acknowledged.get(sent)}"\n$`));
  expect(receipt).toMatchObject({ code: 0, stdout: expect.stringContaining(`"${acknowledged.get(7)}"`) });
  expect(operations.stdout).toContain(`client  command append "${acknowledged.get(sent)}"`);
  expect(evidence).toMatchObject({ code: 0, stdout: expect.stringContaining('r1 is proven faulty: fork') });
  expect(cut).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('DATA_CORRUPT') });

  const restored = JSON.parse(restoring.stdout);
  for (const { key, data } of restored.replicas)
    cluster.node(
      CLI,
      'serve',
      '--cluster',
      restored.cluster,
      '--key',
      key,
      '--data',
      data,
      '--machine',
      'log',
    );
  const again = await connected({ cluster: restored.cluster });
  expect((await again.append('new', PATIENT)).index).toBe(records.length + 1);
  const read = [];
  for await (const record of again.read()) read.push(record);
  expect(lacking(read)).toEqual([]);

  const [was, now] = [file(cluster.file), file(restored.cluster)];
  const replicas = was.replicas.map((replica, at) => ({ ...now.replicas[at], publicKey: replica.publicKey }));
  const stale = await connected({ cluster: { ...was, replicas } });
  await expect(stale.lastIndex()).rejects.toMatchObject({ code: 'WRONG_CLUSTER' });
});
