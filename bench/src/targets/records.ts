// A page runs this too, so it imports only types.
import type { Log } from 'xpaxos';
import { timeOf } from './timing.ts';

/** Tails a range of a log, checks its order and its values, and gives the records a second. */
export async function tailRate<Value>(
  log: Log<Value>,
  { from, to }: { readonly from: number; readonly to: number },
  isSound: (value: Value) => boolean,
): Promise<number> {
  const ms = await timeOf(async () => {
    let expected = from;
    for await (const { index, value } of log.tail({ from })) {
      if (index !== expected++ || !isSound(value)) throw new Error(`Record ${expected - 1} came back wrong.`);
      if (index === to) break;
    }
  });
  return ((to - from + 1) * 1000) / ms;
}
