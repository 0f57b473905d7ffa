import { certifiedAnswer, type Reply } from '../client/check-reply.ts';
import type { Range } from '../client/log-reader.ts';
import type { Cluster } from '../config/cluster.ts';
import { rosterOf } from '../config/history.ts';
import type { Roster } from '../config/roster.ts';
import { XPaxosError } from '../errors.ts';
import { logMachine, PROOF_MARK, type Proof } from '../machine/log-machine.ts';
import { decodeResults, ResultKind } from '../machine/operations.ts';
import type { Crypto } from '../ports.ts';
import { struct } from '../wire/codec.ts';
import { reply } from '../wire/messages.ts';
import type { StoredRecord } from '../wire/page.ts';
import { epochOf } from '../wire/statement.ts';
import { successions } from '../wire/succession.ts';
import { decodeValue } from '../wire/values.ts';
import { Verifier } from '../wire/verifier.ts';
import type { LogRecord } from './log-types.ts';
import { badOption } from './options.ts';
import { afterRestore, portable } from './portable.ts';

const CURSOR = /^1:([1-9]\d{0,14}):(\d{1,15})$/;
const receipts = portable(struct({ ...reply, successions }), (cause) => {
  return new XPaxosError('BAD_RECEIPT', 'This is not a receipt. Pass what "receipt" gave, whole.', { cause });
});

export function toRecord<Value>({ index, time, bytes }: StoredRecord): LogRecord<Value> {
  return { index, time, value: decodeValue(bytes) as Value, cursor: `1:${index}:${time}` };
}

export function parseCursor(cursor: unknown): Range['after'] {
  if (cursor === undefined || cursor === null) return undefined;
  const match = typeof cursor === 'string' && CURSOR.exec(cursor.trim());
  if (!match) throw badOption('after', 'the "cursor" of a record. To begin at an index, use "from"');
  return { index: Number(match[1]), time: Number(match[2]) };
}

/** It carries the changes that led to its epoch, so that any cluster file, older or newer, can check it. */
export function toReceipt(certified: Reply, roster: Roster): string {
  return receipts.write({ ...certified, successions: roster.at(epochOf(certified.receipt))!.successions });
}

/** Checks a receipt offline, and gives the record that it proves. */
export function checkReceipt<Value>(cluster: Cluster, crypto: Crypto, receipt: string): LogRecord<Value> {
  const read = receipts.read(receipt, crypto);
  const latest = new Verifier(rosterOf(cluster, crypto), crypto).follow(read.successions);
  const verifier = latest.at(epochOf(read.receipt));
  const answer = verifier && certifiedAnswer(verifier, read);
  const isOfLog = answer?.type === 'executed' && answer.machine.name === logMachine.name;
  const [result] = isOfLog ? decodeResults(answer.results) : [];
  if (result?.[0] === ResultKind.returned && Array.isArray(result[1]) && result[1][0] === PROOF_MARK) {
    const [, index, time, bytes] = result[1] as unknown as Proof;
    return toRecord({ index, time, bytes });
  }
  throw new XPaxosError(
    'BAD_RECEIPT',
    `The receipt proves no record under this cluster file: it is altered, or from another cluster.${afterRestore(cluster, 'A receipt')}`,
  );
}
