import { randomBytes } from 'node:crypto';
import { Ledger } from './ledger.ts';
import { runLoad } from './load.ts';
import type { Run } from './load.ts';
import { Sandbox } from './sandbox.ts';
import type { Setup, System, Target } from './system.ts';

/** A run ends at this much payload, and a cluster that holds as much is replaced before the next. */
export const DISK_BUDGET_BYTES = 2 ** 30;

/** Default concurrencies that would put more than this in flight are left out. */
const MAX_OUTSTANDING_BYTES = 32 * 2 ** 20;

/** Warm-ups, as shares of a run: a long one for a new cluster's compilers, a short one before each run. */
const FIRST_WARM_UP = 2 / 3;
const LATER_WARM_UP = 1 / 6;

export interface Settings extends Setup {
  readonly size: number;
  readonly seconds: number;
  readonly repeats: number;
  /** Replaces each system's own list. */
  readonly concurrency?: readonly number[];
  /** Writes offered per second, for an open loop. */
  readonly rate?: number;
  /** Where the clusters keep their data. */
  readonly dir: string;
}

export interface Sample extends Run {
  readonly system: string;
  readonly concurrency: number;
  readonly repeat: number;
}

/** Yields each measurement as it is made. The systems take turns, so that drift reaches them alike. */
export async function* sweep(systems: readonly System[], settings: Settings): AsyncGenerator<Sample> {
  for (let repeat = 1; repeat <= settings.repeats; repeat++) {
    for (const system of repeat % 2 === 1 ? systems : systems.toReversed()) {
      const waiting = [...concurrenciesOf(system, settings)];
      while (waiting.length > 0) {
        for await (const run of onFreshCluster(system, waiting, settings)) yield { ...run, repeat };
      }
    }
  }
}

export function concurrenciesOf(
  system: System,
  { concurrency, rate, size, clients }: Settings,
): readonly number[] {
  if (concurrency) return concurrency;
  const most = Math.max(1, Math.floor(MAX_OUTSTANDING_BYTES / size));
  const counts = [...new Set(system.concurrencies.map((count) => Math.max(clients, Math.min(count, most))))];
  return rate === undefined ? counts : [Math.max(...counts)];
}

/** Takes concurrencies from `waiting` until none is left, or the cluster has used its share of the disk. */
async function* onFreshCluster(
  system: System,
  waiting: number[],
  settings: Settings,
): AsyncGenerator<Omit<Sample, 'repeat'>> {
  const { size, seconds, rate, dir } = settings;
  const sandbox = new Sandbox(dir);
  const ledger = new Ledger();
  const payload = new Uint8Array(randomBytes(size));
  const run = (on: Target, concurrency: number, share: number): Promise<Run> => {
    const maxOperations = Math.ceil((Math.min(share, 1) * DISK_BUDGET_BYTES) / size);
    return runLoad(on, ledger, { payload, concurrency, rate, seconds: share * seconds, maxOperations });
  };
  let target: Target | undefined;
  try {
    target = await system.start(sandbox, settings);
    const warmUp = Math.max(FIRST_WARM_UP, (system.warmUpSeconds ?? 0) / seconds);
    await run(target, waiting[Math.floor(waiting.length / 2)]!, warmUp);
    do {
      const concurrency = waiting.shift()!;
      await run(target, concurrency, LATER_WARM_UP);
      const measured = await run(target, concurrency, 1);
      const lost = sandbox.casualties();
      if (lost.length > 0) throw new Error(`${lost.join(' and ')} stopped during the run.`);
      yield { system: system.name, concurrency, ...measured };
    } while (waiting.length > 0 && ledger.bytes < DISK_BUDGET_BYTES);
  } catch (error) {
    throw new Error(`${system.name} failed. ${String(error)}\n${sandbox.logs()}`, { cause: error });
  } finally {
    await target?.close();
    await sandbox.close();
  }
}
