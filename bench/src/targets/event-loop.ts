import { randomBytes } from 'node:crypto';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { VALUE_BYTES } from '../endurance/workloads.ts';
import { inSandbox } from '../sandbox.ts';
import { deploy, PATIENT, type TargetOptions } from './clusters.ts';
import { perSecond, repeated, timeOf } from './timing.ts';
import { report } from './verdict.ts';

const APPENDER = fileURLToPath(new URL('appender.js', import.meta.url));
const RUN_MS = 2000;

/** Reports the gaps between the turns that a timer of 1 ms gets while `load` runs, which gives its own rate. */
async function reportDelay(what: string, repeats: number, load: () => Promise<number>): Promise<void> {
  await load();
  const runs = await repeated(repeats, async () => {
    const delay = monitorEventLoopDelay({ resolution: 1 });
    delay.enable();
    const rate = await load();
    delay.disable();
    return {
      rate,
      p50: delay.percentile(50) / 1e6,
      p99: delay.percentile(99) / 1e6,
      longest: delay.max / 1e6,
    };
  });
  const each = (field: keyof (typeof runs)[number]): number[] => runs.map((run) => run[field]);
  report(what, each('rate'), { unit: 'appends a second' });
  for (const field of ['p50', 'p99', 'longest'] as const) {
    report(`  Delay, ${field}`, each(field), { unit: 'ms', decimals: 1 });
  }
}

/** This process is the primary of a log. */
export async function eventLoop({ dir, concurrency, repeats }: TargetOptions): Promise<void> {
  await inSandbox(dir, async (sandbox) => {
    const deployment = await deploy(sandbox, 'log', 'r0');
    await using log = await deployment.openLog<Uint8Array>('r0');
    await log.ready(PATIENT);
    const value = randomBytes(VALUE_BYTES);
    await reportDelay('Its own load', repeats, () => perSecond(() => log.append(value), concurrency, RUN_MS));

    const args = [
      APPENDER,
      JSON.stringify({ member: deployment.as('client'), concurrency, bytes: VALUE_BYTES }),
    ];
    const appender = await sandbox.serve('appender', process.execPath, args, 'is appending');
    const lastIndex = (): Promise<number> => log.lastIndex({ consistency: 'local' });
    await reportDelay("Another process's load", repeats, async () => {
      const before = await lastIndex();
      const ms = await timeOf(() => sleep(RUN_MS));
      return (((await lastIndex()) - before) * 1000) / ms;
    });
    await appender.kill();
    if ((await log.status()).primary !== 'r0') throw new Error('The primary changed during the run.');
  });
}
