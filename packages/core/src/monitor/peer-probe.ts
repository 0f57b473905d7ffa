import type { Clock } from '../ports.ts';
import type { MessageOf } from '../wire/messages.ts';
import { RecentPeak } from './timings.ts';

export type ProbeAnswer = MessageOf<'probe-answer'>;

/** Times round trips on one link, with one probe under way at most. */
export class PeerProbe {
  /** The peer's latest word about itself. */
  answer: ProbeAnswer | undefined;
  clockOffsetMs = 0;
  /** The offset may be off by this much, since the two ways may differ. */
  clockDoubtMs = 0;
  private readonly clock: Clock;
  private readonly delays = new RecentPeak();
  private latestMs = 0;
  private serial = 0;
  private sentAt: number | undefined;

  constructor(clock: Clock) {
    this.clock = clock;
  }

  get isUnderWay(): boolean {
    return this.sentAt !== undefined;
  }

  get waitedMs(): number {
    return this.sentAt === undefined ? 0 : this.clock.monotonic() - this.sentAt;
  }

  /** A probe that is still under way counts for as long as it has taken. */
  get delayMs(): number {
    return Math.max(this.latestMs, this.delays.at(this.clock.monotonic()), this.waitedMs / 2);
  }

  /** Gives the serial of a probe to send, unless the last one has no answer yet. */
  begin(): number | undefined {
    if (this.sentAt !== undefined) return undefined;
    this.sentAt = this.clock.monotonic();
    return ++this.serial;
  }

  /** Gives the delay, if this answers the probe that is under way. */
  end(answer: ProbeAnswer): number | undefined {
    if (this.sentAt === undefined || answer.serial !== this.serial) return undefined;
    const oneWayMs = this.waitedMs / 2;
    const delayMs = oneWayMs + answer.syncMicroseconds / 1000;
    this.sentAt = undefined;
    this.answer = answer;
    this.latestMs = delayMs;
    this.clockOffsetMs = answer.time + oneWayMs - this.clock.now();
    this.clockDoubtMs = oneWayMs;
    this.delays.add(delayMs, this.clock.monotonic());
    return delayMs;
  }
}
