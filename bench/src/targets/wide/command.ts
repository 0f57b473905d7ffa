import { CLI } from '../../deployment.ts';
import { inSandbox } from '../../sandbox.ts';
import { deploy, PATIENT, type TargetOptions } from '../clusters.ts';
import { inTurn, timeOf } from '../timing.ts';
import { report } from '../verdict.ts';

const CALLS_PER_REPEAT = 3;

export async function command({ dir, repeats }: TargetOptions): Promise<void> {
  await inSandbox(dir, async (sandbox) => {
    const deployment = await deploy(sandbox, 'log');
    await using log = await deployment.connectLog();
    await log.ready(PATIENT);
    const { cluster, key } = deployment.as('client');
    const node = (args: string[]) => (): Promise<number> =>
      timeOf(() => sandbox.run('node', process.execPath, args));
    const xpaxos = (name: string, ...rest: string[]): (() => Promise<number>) =>
      node([CLI, name, '--cluster', cluster, '--key', key, ...rest]);
    const times = await inTurn(CALLS_PER_REPEAT * repeats, {
      'Node alone': node(['--eval', '']),
      '--version': node([CLI, '--version']),
      'call, 100 B': xpaxos('call', 'append', 'x'.repeat(100)),
      'call, 64 KiB': xpaxos('call', 'append', 'x'.repeat(2 ** 16)),
      query: xpaxos('query', 'lastIndex'),
      status: xpaxos('status'),
    });
    console.log('\nThe command, from its start to its end');
    for (const [what, values] of Object.entries(times)) report(what, values, { unit: 'ms' });
  });
}
