import type { Log } from 'xpaxos';
import { Rig } from '../endurance/rig.ts';
import { appending, VALUE_BYTES, VALUES_PER_MIB } from '../endurance/workloads.ts';
import { PATIENT, type TargetOptions } from './clusters.ts';
import { tailRate } from './records.ts';
import { repeated } from './timing.ts';
import { report } from './verdict.ts';

export async function tail(options: TargetOptions & { readonly mib: number }): Promise<void> {
  await Rig.run({ ...options, workload: appending() }, async (rig) => {
    const range = { from: 1, to: options.mib * VALUES_PER_MIB };
    const speeds = (log: Log<Uint8Array>): Promise<number[]> =>
      repeated(options.repeats, async () => {
        return ((await tailRate(log, range, ({ length }) => length === VALUE_BYTES)) * VALUE_BYTES) / 1e6;
      });
    await rig.untilWrites(range.to);
    await rig.load.stop();
    await using remote = await rig.deployment.connectLog<Uint8Array>();
    report('From a client', await speeds(remote), { unit: 'MB/s', atLeast: 150 });
    await rig.kill('r2', 'SIGTERM');
    await using embedded = await rig.deployment.openLog<Uint8Array>('r2');
    await embedded.ready(PATIENT);
    report('Inside a replica', await speeds(embedded), { unit: 'MB/s', atLeast: 300 });
  });
}
