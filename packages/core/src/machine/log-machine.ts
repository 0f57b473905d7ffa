import { Rejection, XPaxosError } from '../errors.ts';
import type { Hash } from '../ports.ts';
import type { Packer } from '../wire/msgpack.ts';
import type { Run } from '../wire/page.ts';
import { Tag } from '../wire/values-format.ts';
import { encodeValue, Plain } from '../wire/values.ts';
import type { Archive } from './archive.ts';
import { defineMachine, type Context } from './define-machine.ts';
import { Encoded } from './operations.ts';

const PAGES_PER_LOCATION = 64;
/** No other result of this machine is an array, so no other can pass for a receipt. */
export const PROOF_MARK = 'xpaxos/1 record';

export interface Appended {
  readonly index: number;
  /** Agreed time, in milliseconds since 1970. */
  readonly time: number;
}

export type Proof = readonly [mark: typeof PROOF_MARK, index: number, time: number, value: Uint8Array];

/** Where to find records: the sealed pages that hold the first of them, or else the records themselves. */
export interface Location {
  readonly first: number;
  readonly last: number;
  readonly pages: readonly { readonly first: number; readonly hash: Hash }[];
  readonly run: Run | undefined;
}

function wholeNumber(argument: unknown, field?: string): number {
  const value = field === undefined ? argument : (argument as Record<string, unknown> | undefined)?.[field];
  if (Number.isSafeInteger(value) && (value as number) >= 0) return value as number;
  const issue = { path: field === undefined ? [] : [field], message: 'Expected a whole number from 0' };
  throw new Rejection('INVALID_ARGUMENT', { issues: [issue] });
}

/** Callers get an `Appended`. */
class AppendedAt extends Plain {
  private readonly index: number;
  private readonly time: number;

  constructor(index: number, time: number) {
    super();
    this.index = index;
    this.time = time;
  }

  addTo(packer: Packer, fields = 2): void {
    packer.beginArray(1 + 2 * fields);
    packer.addNumber(Tag.object);
    packer.addText('index');
    packer.addNumber(this.index);
    packer.addText('time');
    packer.addNumber(this.time);
  }
}

/** Its value goes as it was stored. Encoded again, one that `append` only just took would be past the limits. */
class RecordAt extends AppendedAt {
  private readonly bytes: Uint8Array;

  constructor(index: number, time: number, bytes: Uint8Array) {
    super(index, time);
    this.bytes = bytes;
  }

  override addTo(packer: Packer): void {
    super.addTo(packer, 3);
    packer.addText('value');
    packer.addPacked(this.bytes);
  }
}

function append(history: Archive, value: unknown, { now }: Context): Plain {
  const bytes = value instanceof Encoded ? value.bytes : encodeValue(value);
  return new AppendedAt(history.append(now, bytes), now);
}

function proof(history: Archive, argument: number, { now }: Context): Proof {
  const index = wholeNumber(argument);
  const firstIndex = history.firstAt(now);
  if (index < 1 || index > history.last) throw new Rejection('OUT_OF_RANGE', { lastIndex: history.last });
  if (index < firstIndex) throw new Rejection('COMPACTED', { firstIndex });
  const { time, bytes } = history.record(index);
  return [PROOF_MARK, index, time, bytes];
}

/** The machine behind `openLog`. Its state is an Archive, and each handler makes its checks before any change. */
export const logMachine = defineMachine({
  name: 'xpaxos.log',
  initial: (): Archive => {
    throw new XPaxosError('INTERNAL', 'A log gets its state from the replica that runs it.');
  },
  commands: {
    append,
    appendIf(history, argument: { ifLastIndex: number; value: unknown }, context): Plain {
      const lastIndex = history.last;
      if (wholeNumber(argument, 'ifLastIndex') !== lastIndex) throw new Rejection('CONFLICT', { lastIndex });
      return append(history, argument.value, context);
    },
    trim(history, argument: { before: number }): { firstIndex: number } {
      const before = wholeNumber(argument, 'before');
      // A mistyped index must not empty the log.
      if (before > history.last + 1) throw new Rejection('OUT_OF_RANGE', { lastIndex: history.last });
      history.trim(before);
      return { firstIndex: history.first };
    },
  },
  queries: {
    firstIndex: (history, _: undefined, { now }): number => history.firstAt(now),
    lastIndex: (history): number => history.last,
    proof,
    record(history, argument: number, context): Plain {
      const [, index, time, bytes] = proof(history, argument, context);
      return new RecordAt(index, time, bytes);
    },
    /** So that a cursor just before the first record can still be told from one of a lost history. */
    lastTrimmed(history, _: undefined, { now }): Appended {
      const index = history.firstAt(now) - 1;
      return { index, time: history.timeOf(index) };
    },
    /** It never waits for the disk: readers fetch the pages themselves, and check them by their hashes. */
    locate(history, argument: { from: number; to: number }, { now }): Location {
      const [first, last] = [history.firstAt(now), history.last];
      const from = Math.max(wholeNumber(argument, 'from'), first);
      const to = Math.min(wholeNumber(argument, 'to'), last);
      const pages = history
        .sealedFrom(from, PAGES_PER_LOCATION)
        .flatMap((page) => (from <= to && page.first <= to ? { first: page.first, hash: page.hash } : []));
      return {
        first,
        last,
        pages,
        run: pages.length === 0 && from <= to ? history.unsealed(from, to) : undefined,
      };
    },
  },
});
