import { Rejection, XPaxosError } from '../errors.ts';
import type { Appended, Location } from '../machine/log-machine.ts';
import { encodeOperation, OperationKind } from '../machine/operations.ts';
import { recordsOf, runOf, type StoredRecord } from '../wire/page.ts';
import type { Cancel, Flow } from './flow.ts';
import type { PageName } from './page-fetcher.ts';
import type { Answered, Query, Source } from './source.ts';

const PAGES_READ_AHEAD = 4;

export interface Range {
  /** The first record that is still held, if neither this nor `after` is given. */
  readonly from: number | undefined;
  /** A record that the reader has seen. A log that has lost it may since have given its index to another. */
  readonly after: Pick<StoredRecord, 'index' | 'time'> | undefined;
  readonly to: number;
  /** Whether it waits for records to come, or ends with those that were there when it began. */
  readonly isLive: boolean;
  readonly mayBeLocal: boolean;
}

export function compacted(index: number, firstIndex: number): Rejection {
  const message = `Record ${index} has been trimmed, and the log now begins at ${firstIndex}. Read from there.`;
  return new Rejection('COMPACTED', { firstIndex }, message);
}

function historyChanged(index: number): XPaxosError {
  return new XPaxosError(
    'HISTORY_CHANGED',
    `This log does not have the cursor's record, number ${index}: the cursor is from another log, or from before ` +
      'a loss of data. Build the projection again from the start.',
  );
}

function locate(
  source: Source,
  argument: { from: number; to: number },
  how: Pick<Query, 'mayBeLocal' | 'followsCalls'>,
): Flow<never, Answered<Location>> {
  return source.ask({
    name: 'locate',
    operation: encodeOperation(OperationKind.query, 'locate', argument),
    ...how,
  });
}

/** Fetches pages a little ahead of the reader. */
class PageWindow {
  private readonly source: Source;
  private readonly unasked: PageName[];
  private readonly asked: { page?: Uint8Array; isOver: boolean; cancel?: Cancel }[] = [];
  private wake: (() => void) | undefined;

  constructor(source: Source, names: readonly PageName[]) {
    this.source = source;
    this.unasked = names.toReversed();
  }

  /** Gives undefined after the last, and for one that no replica has. */
  *next(): Flow<never, Uint8Array | undefined> {
    while (this.asked.length < PAGES_READ_AHEAD && this.unasked.length > 0) this.ask(this.unasked.pop()!);
    while (this.asked[0]?.isOver === false) {
      yield (resume) => {
        this.wake = resume;
        return () => (this.wake = undefined);
      };
    }
    return this.asked.shift()?.page;
  }

  close(): void {
    for (const { cancel } of this.asked) cancel?.();
  }

  private ask(name: PageName): void {
    const slot: PageWindow['asked'][number] = { isOver: false };
    this.asked.push(slot);
    slot.cancel = this.source.page(name, (page) => {
      Object.assign(slot, { page, isOver: true });
      this.wake?.();
    });
  }
}

/**
 * Gives a range of the log once and in order. Every record is vouched for by a signed read, which holds it or the
 * hash of its page. All that it remembers is the next index, so a new view or a new link changes nothing for it.
 */
export function* readLog(source: Source, range: Range): Flow<StoredRecord> {
  const { after, isLive, mayBeLocal } = range;
  let end = range.to;
  let how = { mayBeLocal, followsCalls: !isLive };
  // The cursor's own record is read too, to be compared with it.
  let next = after?.index ?? range.from ?? 1;
  let mayStartLater = !after && range.from === undefined;

  function* give(records: readonly StoredRecord[]): Flow<StoredRecord> {
    const isAtCursor = after !== undefined && records[0]!.index === after.index;
    if (isAtCursor && records[0]!.time !== after.time) throw historyChanged(after.index);
    next = records.at(-1)!.index + 1;
    mayStartLater = false;
    if (records.length > Number(isAtCursor)) yield isAtCursor ? records.slice(1) : records;
  }

  if (after && mayBeLocal && source.local) {
    // A replica that is behind cannot tell a record that is lost from one that it has yet to get.
    const { value } = yield* locate(source, { from: 1, to: 0 }, how);
    if (value.last < after.index) how = { ...how, mayBeLocal: false };
  }
  do {
    const { value, position } = yield* locate(source, { from: next, to: end }, how);
    const { first, last, pages, run } = value;
    how = { mayBeLocal, followsCalls: false };
    if (after && after.index > last) throw historyChanged(after.index);
    if (next === after?.index && next === first - 1) {
      const operation = encodeOperation(OperationKind.query, 'lastTrimmed', undefined);
      const trimmed = (yield* source.ask<Appended>({ name: 'lastTrimmed', operation, ...how })).value;
      if (trimmed.index > after.index) throw compacted(next + 1, trimmed.index + 1);
      if (trimmed.index === after.index && trimmed.time !== after.time) throw historyChanged(after.index);
    }
    if (next < first && (mayStartLater || next === after?.index)) next = mayStartLater ? first : next + 1;
    if (next < first && next <= end) throw compacted(next, first);
    if (!isLive) end = Math.min(end, last);
    if (run) yield* give(recordsOf(run));
    const window = new PageWindow(source, pages);
    try {
      for (let left = pages.length; left > 0; left--) {
        const page = yield* window.next();
        // It was trimmed meanwhile, or is being repaired. The next location tells which.
        if (!page) {
          yield* source.pause();
          break;
        }
        yield* give(recordsOf(runOf(page), next, end));
      }
    } finally {
      window.close();
    }
    if (next > last && next <= end) yield* source.awaitChange(position);
  } while (next <= end);
}
