import { randomBytes } from 'node:crypto';
import type { Log } from 'xpaxos';
import { VALUE_BYTES, VALUES_PER_MIB } from '../endurance/workloads.ts';
import { inSandbox } from '../sandbox.ts';
import { deploy, PATIENT, type TargetOptions } from './clusters.ts';
import { tailRate } from './records.ts';
import { repeated } from './timing.ts';
import { report } from './verdict.ts';

/** This process is first the passive replica, and then a client. */
export async function tail(options: TargetOptions & { readonly mib: number }): Promise<void> {
  const { dir, concurrency, repeats, mib } = options;
  await inSandbox(dir, async (sandbox) => {
    const deployment = await deploy(sandbox, 'log', 'r2');
    await using replica = await deployment.openLog<Uint8Array>('r2');
    const range = { from: 1, to: mib * VALUES_PER_MIB };
    const value = randomBytes(VALUE_BYTES);
    let left = range.to;
    const keepAppending = async (): Promise<void> => {
      while (left-- > 0) await replica.append(value, PATIENT);
    };
    await Promise.all(Array.from({ length: concurrency }, keepAppending));
    await replica.ready(PATIENT);
    const speedOf = async (log: Log<Uint8Array>): Promise<number> =>
      ((await tailRate(log, range, ({ length }) => length === VALUE_BYTES)) * VALUE_BYTES) / 1e6;
    report('Inside a replica', await repeated(repeats, () => speedOf(replica)), {
      unit: 'MB/s',
      atLeast: 300,
    });

    await replica.close();
    await deployment.serve('r2', 'log');
    await using client = await deployment.connectLog<Uint8Array>();
    await client.ready(PATIENT);
    report('From a client', await repeated(repeats, () => speedOf(client)), { unit: 'MB/s', atLeast: 150 });
  });
}
