import { pack, unlessMalformed, unpack } from '@xpaxos/core/internal';
import { hasType } from '../world/frames.ts';
import type { Lie, Plot } from './plot.ts';

/** The place of the signer among the words of a statement. */
const SIGNER_WORD = 4;
const KINDS = ['PREPARE', 'COMMIT', 'STORED', 'RESULT', 'READ', 'SUSPECT', 'REPORT', 'CONFIRM'];

function otherNumber(value: number, { random }: Plot): number {
  const near = [value + 1, value - 1, random.integer(0, value)];
  return random.pick([...near, ...near, 0, -value - 1, value + 0.5, NaN, 1e14, Number.MAX_SAFE_INTEGER]);
}

function otherWord(word: string, plot: Plot): string {
  const { random, gang } = plot;
  if (KINDS.includes(word)) return random.pick(KINDS);
  if (word.length < 16 && word !== '-') return String(otherNumber(Number(word), plot));
  return random.pick([random.hex(word.length / 2), plot.any(gang.receipts)?.head ?? '', '-', '']);
}

/** Changes one word of a statement, and signs it with the key of the signer that it then names, if the gang has that. */
function otherStatement(line: string, plot: Plot): string {
  const words = line.split(' ').slice(0, -1);
  const index = plot.random.integer(1, words.length - 1);
  words[index] = otherWord(words[index]!, plot);
  const { signer } =
    plot.gang.members.find(({ replica }) => String(replica) === words[SIGNER_WORD]) ?? plot.liar;
  const text = words.join(' ');
  return `${text} ${signer.sign(text)}`;
}

function otherList(list: readonly unknown[], plot: Plot): unknown[] {
  const { random } = plot;
  // The last fields of a message are its deepest.
  const index = Math.max(random.integer(0, list.length - 1), random.integer(0, list.length - 1));
  if (list.length === 0 || random.chance(0.1))
    return random.pick([list.toSpliced(index, 1), [...list, list[index] ?? null], list.toReversed()]);
  return list.with(index, other(list[index], plot));
}

function other(value: unknown, plot: Plot): unknown {
  const { random } = plot;
  if (random.chance(0.05)) return random.pick([null, true, 7, 'text', [], new Uint8Array(3), [value]]);
  if (Array.isArray(value)) return otherList(value, plot);
  if (typeof value === 'number') return otherNumber(value, plot);
  if (typeof value === 'string')
    return value.startsWith('xpaxos/') ? otherStatement(value, plot) : otherWord(value, plot);
  if (!(value instanceof Uint8Array)) return !value;
  const index = random.integer(0, value.length - 1);
  const flipped = value.map((byte, at) => (at === index ? byte ^ (1 << random.integer(0, 7)) : byte));
  return random.pick([flipped, flipped, value.subarray(0, index)]);
}

/** It works on any message, so those of later features are covered too. */
export const changedFields: Lie = {
  needs: 'view change',
  tell(plot) {
    const { gang, random } = plot;
    const rate = random.between(0.05, 0.5);
    plot.tap((from, to, frame) => {
      if (!gang.has(from.replica) || gang.has(to.replica)) return [frame];
      if (!random.chance(hasType(frame, 'heartbeat') ? rate / 4 : rate)) return [frame];
      // Another lie may have spoiled it already.
      const [version, message] = unlessMalformed(() => unpack(frame) as [number, unknown[]]) ?? [];
      if (!message) return [frame];
      const changed = pack([version, otherList(message, plot)]);
      // With the true message beside it the run goes further.
      return random.pick([[changed], [changed, frame], [frame, changed]]);
    });
  },
};
