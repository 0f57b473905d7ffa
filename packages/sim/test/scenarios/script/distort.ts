import { pack, unpack } from '@xpaxos/core/internal';
import type { SimReplica } from '../../../src/world/sim-replica.ts';

const WRONG_VALUES = [-1, 0.5, NaN, Number.MAX_SAFE_INTEGER, null, true, 'text', [], new Uint8Array(1)];
const KINDS = ['PREPARE', 'COMMIT', 'STORED', 'RESULT', 'SUSPECT', 'REPORT', 'CONFIRM'];

function wrongWords(word: string) {
  if (KINDS.includes(word)) return KINDS.filter((kind) => kind !== word);
  if (!/^\d{1,15}$/.test(word)) return ['', '-', 'f'.repeat(word.length)];
  return ['', '0', '-1', '0.5', 'NaN', '9'.repeat(15), String(+word - 1), String(+word + 1)];
}

/** A statement with one word changed, and signed again so that the signature is no reason to drop it. */
function wrongLines(line: string, { signer }: SimReplica) {
  const words = line.split(' ').slice(0, -1);
  const texts = words.flatMap((word, index) =>
    wrongWords(word).map((wrong) => words.with(index, wrong).join(' ')),
  );
  return texts.map((text) => `${text} ${signer.sign(text)}`);
}

function wrongDocuments(bytes: Uint8Array, liar: SimReplica): Uint8Array[] {
  let document;
  try {
    document = unpack(bytes);
  } catch {
    return [bytes.subarray(1), bytes.subarray(0, -1)];
  }
  return wrongValues(document, liar).map(pack);
}

function wrongValues(value: unknown, liar: SimReplica): unknown[] {
  if (typeof value === 'number') return [...WRONG_VALUES, value - 1, value + 1, 0];
  if (typeof value === 'string' && value.startsWith('xpaxos/1 '))
    return [null, 7, ...wrongLines(value, liar)];
  if (value instanceof Uint8Array) return [...WRONG_VALUES, ...wrongDocuments(value, liar)];
  if (!Array.isArray(value)) return WRONG_VALUES;
  const changed = value.flatMap((item, index) =>
    wrongValues(item, liar).map((wrong) => value.with(index, wrong)),
  );
  return [null, 7, ...value.map((_, index) => value.toSpliced(index, 1)), ...changed];
}

/** Every frame that differs from `frame` in one field: off by one, out of range, missing or of another type. */
export const distortions = wrongDocuments;
