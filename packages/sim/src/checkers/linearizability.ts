import type { Call } from './history.ts';
import { Violation } from './violation.ts';

/**
 * The order checker shows that one sequence explains every answer. The history is then linearizable
 * if that sequence also puts each answered call before all that were made after its answer.
 */
export function checkRealTime(
  calls: readonly Call[],
  placeOf: (call: Call) => number | undefined,
): Violation | undefined {
  const applied = calls
    .filter((call) => placeOf(call) !== undefined)
    .sort((a, b) => placeOf(a)! - placeOf(b)!);
  let latest: Call | undefined;
  for (const call of applied) {
    const isAnswered = call.settledAt !== undefined && call.error?.outcome !== 'unknown';
    if (latest && isAnswered && call.settledAt! < latest.invokedAt) {
      return new Violation(
        'linearizability',
        `call ${call.id} was answered before call ${latest.id} was made, but is ordered after it`,
      );
    }
    if (!latest || call.invokedAt > latest.invokedAt) latest = call;
  }
  return undefined;
}
