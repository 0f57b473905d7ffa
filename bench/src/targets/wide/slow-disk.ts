import { fileURLToPath } from 'node:url';
import { Deployment, REPLICAS } from '../../deployment.ts';
import { inSandbox } from '../../sandbox.ts';
import { PATIENT, type TargetOptions } from '../clusters.ts';
import { timeLog } from './suite.ts';
import { printHeading, printTimings } from './table.ts';

const REPLICA = fileURLToPath(new URL('slow-replica.ts', import.meta.url));
const SYNC_MS = 5;

export async function slowDisk(options: TargetOptions): Promise<void> {
  await inSandbox(options.dir, async (sandbox) => {
    const deployment = await Deployment.create(sandbox);
    await Promise.all(
      REPLICAS.map((id) => {
        const setup = { member: deployment.as(id), data: deployment.path(id), syncMs: SYNC_MS };
        const args = [...process.execArgv, REPLICA, JSON.stringify(setup)];
        return sandbox.serve(id, process.execPath, args, 'is serving');
      }),
    );
    await using log = await deployment.connectLog();
    await log.ready(PATIENT);
    printHeading(`From a client, with ${SYNC_MS} ms added to each sync`);
    await printTimings(options, (round) => timeLog(log, round), ['100 B', '1 KiB', '64 KiB']);
  });
}
