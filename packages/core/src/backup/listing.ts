import type { LogRecord } from '../api/log-types.ts';
import { toRecord } from '../api/records.ts';
import { logMachine } from '../machine/log-machine.ts';
import { nextOperation, OperationKind } from '../machine/operations.ts';
import type { Bundle } from '../wire/bundle.ts';
import { Documents } from '../wire/msgpack.ts';
import { recordsOf, runOf } from '../wire/page.ts';
import { readChunk, type LinkedCopy } from './copy.ts';
import { Replay } from './replay.ts';
import { memoryScratch } from './scratch.ts';
import type { Task } from './task.ts';

export interface Range {
  readonly from: number;
  readonly to: number;
}

interface Listed {
  /** False at the end of a data directory, for what its replica had stored and not yet seen a receipt for. */
  readonly final: boolean;
}

export type ListedRecord = LogRecord & Listed;

export interface ListedOperation extends Listed {
  /** Of its entry. */
  readonly position: number;
  readonly time: number;
  readonly caller: string;
  /** These two are the same when a client sent it again. It ran at most once. */
  readonly session: string;
  readonly sequence: number;
  readonly kind: string;
  readonly name: unknown;
  readonly id: string | null;
  readonly argument: unknown;
}

/** The records of a log by their indexes, a page at a time. `onHeld` first gets the indexes that it holds. */
export async function* recordsIn(
  copy: LinkedCopy,
  range: Range,
  task: Task,
  onHeld?: (held: Range) => void,
): AsyncGenerator<ListedRecord[]> {
  const replay = new Replay(copy, { ...task, machine: logMachine, scratch: memoryScratch(task.clock) });
  const archive = (await replay.run()).history!;
  onHeld?.({ from: archive.first, to: archive.last });
  const to = Math.min(range.to, archive.last);
  for (let next = Math.max(range.from, archive.first); next <= to;) {
    const [sealed] = archive.sealedFrom(next, 1);
    const page = sealed && (await readChunk({ ...copy, chunks: replay.chunks }, sealed.hash));
    const records = recordsOf(page ? runOf(page) : archive.unsealed(next, to), next, to);
    yield records.map((record) => ({ ...toRecord(record), final: record.index <= replay.lastFinalIndex }));
    next += records.length;
  }
}

type Call = Pick<ListedOperation, 'session' | 'sequence' | 'kind' | 'name' | 'id' | 'argument'>;

function callsIn({ contents: { session, first, count }, operations }: Bundle): Call[] {
  const documents = new Documents(operations);
  return Array.from({ length: count }, (_, offset) => {
    const { kind, name, once, argument } = nextOperation(documents);
    const known = Object.entries(OperationKind).find(([, code]) => code === kind)?.[0];
    return {
      session,
      sequence: first + offset,
      kind: known ?? 'malformed',
      name,
      id: once?.id ?? null,
      argument,
    };
  });
}

/** The operations in the entries that a copy still holds, by their positions, an entry at a time. */
export async function* operationsIn(copy: LinkedCopy, range: Range): AsyncGenerator<ListedOperation[]> {
  for await (const { position, time, bundles } of copy.entries()) {
    if (position > range.to) return;
    if (position < range.from) continue;
    yield bundles.flatMap((bundle) => {
      const { key } = bundle.contents;
      const caller = copy.verifier.roster.atPosition(position).callerOf(key)?.id ?? key;
      return callsIn(bundle).map((call) => ({
        position,
        time,
        caller,
        ...call,
        final: position <= copy.final,
      }));
    });
  }
}
