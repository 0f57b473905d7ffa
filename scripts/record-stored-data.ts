// Records the data directories of a small cluster, as the fixture of a new stored format. Build first.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { connect } from 'xpaxos';
import { allCaughtUp } from '../packages/examples/src/harness/conditions.ts';
import { LocalCluster } from '../packages/examples/src/harness/local-cluster.ts';

const fixture = (name: string): string =>
  fileURLToPath(new URL(`../packages/node/test/fixtures/${name}`, import.meta.url));

const archive = fixture(`stored-format-${process.argv[2] ?? ''}.tgz`);
if (!/-\d+\.tgz$/.test(archive) || existsSync(archive)) {
  throw new Error('Give the number of a format that has no fixture yet. An old one is never recorded again.');
}

const cluster = new LocalCluster(3);
try {
  await cluster.init();
  cluster.configure({ checkpointBytes: 32 * 1024 });
  await cluster.start(cluster.ids, fixture('bank.js'));
  const client = await connect(cluster.as('client'));
  const { open, transfer } = client.commands;
  for (const name of ['a', 'b']) await open!({ name, balance: 2n ** 70n });
  for (let count = 1; count <= 40; count++) {
    await transfer!({ from: 'a', to: 'b', amount: 1n });
    if (count !== 37) continue;
    // The last entries then follow a checkpoint, a view change and a restart.
    await cluster.kill(['r0']);
    await cluster.start(['r0'], fixture('bank.js'));
  }
  await allCaughtUp(client);
  await client.close();
  await cluster.replica('r0').kill('SIGTERM');
  await cluster.kill(['r1', 'r2']);
  const anonymous = ['--owner=0', '--group=0', '--numeric-owner'];
  execFileSync('tar', ['-czf', archive, ...anonymous, '-C', cluster.directory, '.']);
} finally {
  await cluster[Symbol.asyncDispose]();
}
