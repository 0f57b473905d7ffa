import { concatBytes } from '@noble/hashes/utils.js';
import type { Job } from '../job.ts';
import { RESULT_BYTES_PER_BUNDLE } from '../wire/limits.ts';
import { Documents } from '../wire/msgpack.ts';
import type { Caller } from './define-machine.ts';
import type { IdTable } from './ids/id-table.ts';
import type { MachineHost } from './machine-host.ts';
import { encodeResult, kindIn, nextOperation, OperationKind, ResultKind } from './operations.ts';
import type { Operation } from './operations.ts';
import { PageNeeded, type Pages } from './pages.ts';

const OPERATIONS_PER_PAUSE = 32;
// A group is decoded ahead, so that its ids share their trips to the disk. These are part of the stored format.
const GROUP_OPERATIONS = 512;
const GROUP_BYTES = 256 * 1024;

/** Operations end to end, and the circumstances that they run in. */
export interface Batch {
  readonly operations: Uint8Array;
  readonly count: number;
  readonly now: number;
  readonly caller: Caller;
  readonly mayCommand: boolean;
}

/** The results of a batch's first operations, end to end: of all, unless they grew too large. */
export interface Ran {
  readonly count: number;
  /** Good only until the next batch. */
  readonly results: Uint8Array;
}

function nextGroup(documents: Documents, bytes: Uint8Array, most: number): Operation[] {
  const end = documents.offset + GROUP_BYTES;
  const group: Operation[] = [];
  while (group.length < Math.min(most, GROUP_OPERATIONS) && documents.offset < end) {
    group.push(nextOperation(documents, bytes));
  }
  return group;
}

/** Takes batches through the table of ids and the machine, waiting for the disk where either needs it. */
export class Runner {
  private readonly host: MachineHost;
  private readonly ids: IdTable;
  private readonly pages: Pages;
  private results: Uint8Array = new Uint8Array();
  private length = 0;

  constructor(host: MachineHost, ids: IdTable, pages: Pages) {
    this.host = host;
    this.ids = ids;
    this.pages = pages;
  }

  *run(batch: Batch): Job<Ran> {
    const { host, ids, pages } = this;
    const { operations, now, caller, mayCommand } = batch;
    const documents = new Documents(operations);
    let count = 0;
    this.length = 0;
    while (count < batch.count && this.length < RESULT_BYTES_PER_BUNDLE) {
      const group = nextGroup(documents, operations, batch.count - count);
      if (mayCommand) yield* pages.makeRoom();
      const claims = mayCommand ? yield* ids.claimsOf(group) : [];
      for (let at = 0; at < group.length && this.length < RESULT_BYTES_PER_BUNDLE; at++) {
        const operation = group[at]!;
        const claim = at < claims.length ? claims[at] : undefined;
        let result: Uint8Array | PageNeeded | undefined;
        if (operation.kind === OperationKind.command && !mayCommand) {
          result = encodeResult([ResultKind.unauthorized]);
        } else if (claim && ids.mayRepeat(claim)) result = yield* ids.recall(claim, now);
        if (!result) {
          while ((result = host.run(operation, now, caller)) instanceof PageNeeded)
            yield* pages.read(result.hash);
          // A failure leaves the id free, so that the call can be made again once the cause is gone.
          if (claim && kindIn(result) <= ResultKind.rejected) ids.remember(claim, now, result);
        }
        this.gather(result as Uint8Array);
        if (++count % OPERATIONS_PER_PAUSE === 0) yield 'busy';
      }
    }
    return { count, results: this.results.subarray(0, this.length) };
  }

  private gather(result: Uint8Array): void {
    const end = this.length + result.length;
    if (end > this.results.length) this.results = concatBytes(this.results, new Uint8Array(end));
    this.results.set(result, this.length);
    this.length = end;
  }
}
