import type { Call, History } from './history.ts';
import { Violation } from './violation.ts';

/** A read that has begun. */
export interface Look {
  readonly caller: object;
  readonly isLocal: boolean;
  /** The length that it must show at least, by what had been shown when it began. */
  readonly floor: number;
  /** Its caller's commands that had no answer then. */
  readonly writes: readonly Call[];
}

/** Holds reads against the lengths that callers were shown, for a machine whose state only gets longer. */
export class Sights {
  /** The most that anyone was shown. */
  length = 0;
  private readonly history: History;
  private readonly lengthShownBy: (call: Call) => number;
  private readonly seen = new Map<object | undefined, number>();

  /** `lengthShownBy` is for a call that got a result. */
  constructor(history: History, lengthShownBy: (call: Call) => number) {
    this.history = history;
    this.lengthShownBy = lengthShownBy;
    history.onSettled.add((call) => call.error ?? this.saw(call.caller, lengthShownBy(call)));
  }

  saw(caller: object | undefined, length: number): void {
    this.length = Math.max(this.length, length);
    this.seen.set(caller, Math.max(this.seen.get(caller) ?? 0, length));
  }

  /** A local read need show only what its own caller has seen or written. */
  begin(caller: object, isLocal: boolean): Look {
    const writes = this.history.calls.filter(
      (call) => call.caller === caller && call.kind === 'command' && call.settledAt === undefined,
    );
    return { caller, isLocal, floor: isLocal ? (this.seen.get(caller) ?? 0) : this.length, writes };
  }

  /** With the writes that have since got a result. */
  floorOf({ floor, writes }: Look): number {
    const answered = writes.filter(({ settledAt, error }) => settledAt !== undefined && !error);
    return Math.max(floor, ...answered.map(this.lengthShownBy));
  }

  end(look: Look, length: number, what: string): Violation | undefined {
    if (!(length >= look.floor))
      return new Violation(
        'linearizability',
        `${what} showed ${length} appends after ${look.floor} had been shown`,
      );
    this.saw(look.caller, length);
    const written = this.floorOf(look);
    if (length < written)
      return new Violation(
        'call-order',
        `${what} showed ${length} appends, without its caller's append ${written}`,
      );
    // The cluster's replies may arrive out of order, but a local read must wait.
    const isOvertaken = look.isLocal && look.writes.some(({ settledAt }) => settledAt === undefined);
    return isOvertaken
      ? new Violation('call-order', `${what} was answered before an earlier command of its caller`)
      : undefined;
  }

  /** For each value of a watch after its first. */
  changed(caller: object, before: number, length: number): Violation | undefined {
    if (!(length > before))
      return new Violation('linearizability', `a watch showed ${length} appends after ${before}`);
    this.saw(caller, length);
    return undefined;
  }
}
