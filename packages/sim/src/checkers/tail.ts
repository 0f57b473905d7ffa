import type { XPaxosError } from '@xpaxos/core';
import { isRejection, type Range } from '@xpaxos/core/internal';
import type { LogChecker, SeenRecord } from './log.ts';
import type { Look, Sights } from './sights.ts';
import { Violation } from './violation.ts';

/** Follows one reader of a log, which must get its range once, in order and whole. */
export class TailChecker {
  /** Undefined until a reader that begins at the first record has got one. */
  private next: number | undefined;
  private readonly log: LogChecker;
  private readonly sights: Sights;
  private readonly range: Range;
  private readonly look: Look;
  /** Records below this were gone before it began. A replica that is behind may still hold them. */
  private readonly trimmedBefore: number;
  private isOver = false;

  constructor(log: LogChecker, sights: Sights, range: Range, look: Look) {
    this.log = log;
    this.sights = sights;
    this.range = range;
    this.look = look;
    this.next = range.after ? range.after.index + 1 : range.from;
    this.trimmedBefore = look.isLocal ? 1 : log.trimmedBefore;
  }

  /** A live one is finished when it has all that anyone was shown. */
  get isFinished(): boolean {
    return this.isOver || (this.range.isLive && this.hasReached(this.sights.length));
  }

  got(record: SeenRecord): Violation | undefined {
    const { index } = record;
    const { next } = this;
    this.next = index + 1;
    this.sights.saw(this.look.caller, index);
    if (index !== (next ?? index) || index > this.range.to)
      return new Violation(
        'one-order',
        `a reader up to ${this.range.to} got record ${index} in place of ${next}`,
      );
    if (index < this.trimmedBefore)
      return new Violation(
        'linearizability',
        `a reader got record ${index}, which was trimmed before it began`,
      );
    return (next === undefined ? this.log.checkFirst(index) : undefined) ?? this.log.saw(record);
  }

  ended(): Violation | undefined {
    this.isOver = true;
    const last = Math.min(this.range.to, this.range.isLive ? Infinity : this.sights.floorOf(this.look));
    if (this.hasReached(last)) return undefined;
    return new Violation(
      'linearizability',
      `a read ended before record ${this.next ?? 1}, though it was to reach ${last}`,
    );
  }

  failed(error: XPaxosError<string>): Violation | undefined {
    this.isOver = true;
    const { code } = error;
    if (code !== 'COMPACTED' || !isRejection(error))
      return new Violation('right-result', `a reader failed with ${code}`);
    const { firstIndex } = error.details as { firstIndex: number };
    if (firstIndex > (this.next ?? 0)) return this.log.checkFirst(firstIndex);
    return new Violation(
      'right-result',
      `a reader at ${this.next} was turned away by a log that begins at ${firstIndex}`,
    );
  }

  private hasReached(last: number): boolean {
    return this.next === undefined ? this.log.mayBeginAt(last + 1) : this.next > last;
  }
}
