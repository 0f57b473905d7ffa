import type { System } from './system.ts';
import { Trial } from './trial.ts';
import type { Measurement, Settings } from './trial.ts';

export type { Settings };

/** Default concurrencies that would put more than this in flight are left out. */
const MAX_OUTSTANDING_BYTES = 32 * 2 ** 20;

export interface Sample extends Measurement {
  readonly system: string;
  readonly concurrency: number;
  readonly repeat: number;
}

/** Yields each measurement as it is made. The systems take turns, so that drift reaches them alike. */
export async function* sweep(systems: readonly System[], settings: Settings): AsyncGenerator<Sample> {
  const trials = systems.map((system) => new Trial(system, concurrenciesOf(system, settings), settings));
  try {
    for (let repeat = 1; repeat <= settings.repeats; repeat++) {
      for (const trial of repeat % 2 === 1 ? trials : trials.toReversed()) {
        for (const concurrency of trial.concurrencies) {
          yield { system: trial.system.name, concurrency, repeat, ...(await trial.measure(concurrency)) };
        }
        await (repeat === settings.repeats ? trial.close() : trial.endTurn());
      }
    }
  } finally {
    for (const trial of trials) await trial.close();
  }
}

export function concurrenciesOf(system: System, settings: Settings): readonly number[] {
  const { concurrency, rate, size, clients } = settings;
  if (concurrency) return concurrency;
  const most = Math.max(1, Math.floor(MAX_OUTSTANDING_BYTES / size));
  const counts = [...new Set(system.concurrencies.map((count) => Math.max(clients, Math.min(count, most))))];
  return rate === undefined ? counts : [Math.max(...counts)];
}
