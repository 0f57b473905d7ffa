import type { Random } from '../../../sim/src/world/random.ts';
import { edgeNumber } from './bytes.ts';

const ODD_WORDS = [
  '',
  '-',
  '-1',
  '00',
  '1e3',
  '__proto__',
  'constructor',
  '\n',
  '\0',
  '\ufeff',
  'é€😀',
  '"\\ud800"',
];

/** Changes one word of a line, as statements and handshakes are written. */
export function mutateWords(line: string, donor: string, random: Random): string {
  const [words, others] = [line.split(' '), donor.split(' ')];
  const at = random.integer(0, words.length - 1);
  const word = words[at]!;
  const letter = random.integer(0, word.length);
  const replacement = random.pick<() => string[]>([
    () => [others[at] ?? random.pick(others)],
    () => [random.pick([...others, ...words])],
    () => [others.findLast((other) => other.length === word.length) ?? word],
    () => [word.replace(/\d{1,15}$/, (digits) => String(edgeNumber(random, Number(digits))))],
    () => [word.slice(0, letter) + random.hex(1).charAt(0) + word.slice(letter + 1)],
    () => [random.pick([word.toUpperCase(), word.slice(1), `${word}\n`, word.slice(0, 64).repeat(70)])],
    () => [random.pick(ODD_WORDS)],
    () => random.pick([[], [word, word]]),
  ])();
  return words.toSpliced(at, 1, ...replacement).join(' ');
}
