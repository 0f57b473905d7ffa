import type { Job } from '../job.ts';
import { RESULT_BYTES_PER_BUNDLE } from '../wire/limits.ts';
import { Documents, Packer } from '../wire/msgpack.ts';
import type { Caller } from './define-machine.ts';
import type { IdTable } from './ids/id-table.ts';
import type { MachineHost } from './machine-host.ts';
import { addResult, kindIn, nextOperation, OperationKind, ResultKind } from './operations.ts';
import type { Operation } from './operations.ts';
import type { Pages } from './pages.ts';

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

function nextGroup(documents: Documents, most: number, verbatimCommand: string | undefined): Operation[] {
  const end = documents.offset + GROUP_BYTES;
  const group: Operation[] = [];
  while (group.length < Math.min(most, GROUP_OPERATIONS) && documents.offset < end) {
    group.push(nextOperation(documents, verbatimCommand));
  }
  return group;
}

/** Takes batches through the table of ids and the machine, waiting for the disk where either needs it. */
export class Runner {
  private readonly host: MachineHost;
  private readonly ids: IdTable;
  private readonly pages: Pages;
  private readonly results = new Packer();

  constructor(host: MachineHost, ids: IdTable, pages: Pages) {
    this.host = host;
    this.ids = ids;
    this.pages = pages;
  }

  *run(batch: Batch): Job<Ran> {
    const { host, ids, pages, results } = this;
    const { operations, now, caller, mayCommand } = batch;
    const documents = new Documents(operations);
    let count = 0;
    results.length = 0;
    while (count < batch.count && results.length < RESULT_BYTES_PER_BUNDLE) {
      const group = nextGroup(documents, batch.count - count, host.verbatimCommand);
      if (mayCommand) yield* pages.makeRoom();
      const claims = mayCommand ? yield* ids.claimsOf(group) : [];
      for (let at = 0; at < group.length && results.length < RESULT_BYTES_PER_BUNDLE; at++) {
        const operation = group[at]!;
        const claim = at < claims.length ? claims[at] : undefined;
        const recalled = claim && ids.mayRepeat(claim) ? yield* ids.recall(claim, now) : undefined;
        if (recalled) results.addPacked(recalled);
        else if (operation.kind === OperationKind.command && !mayCommand)
          addResult(results, [ResultKind.unauthorized]);
        else {
          const start = results.length;
          for (let needed; (needed = host.run(operation, now, caller, results));)
            yield* pages.read(needed.hash);
          const result = claim && results.from(start);
          // A failure leaves the id free, so that the call can be made again once the cause is gone.
          if (result && kindIn(result) <= ResultKind.rejected) ids.remember(claim, now, result);
        }
        if (++count % OPERATIONS_PER_PAUSE === 0) yield 'busy';
      }
    }
    return { count, results: results.from(0) };
  }
}
