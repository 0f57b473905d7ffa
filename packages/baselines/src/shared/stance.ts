import type { Crypto } from '@xpaxos/core';
import { codec, DurableState, point, type LogRecord, type Point } from '@xpaxos/core/internal';
import { lock, runs } from './messages.ts';

/** The head of the empty log. */
export const GENESIS: Point = { position: 0, head: '0'.repeat(64) };

const stance = codec.struct({
  /** It takes no part in earlier views. Paxos calls this the promised ballot. */
  view: codec.count,
  /** The latest view whose log it adopted, and where that view began. */
  startView: codec.count,
  start: point,
  /** The last entry that it accepted. */
  end: point,
  lock,
  runs,
});

export type Stance = codec.TypeOf<typeof stance>;

/** The runtime's durable state, and what a baseline has promised. That is small, so each record holds all of it. */
export class BaselineState extends DurableState {
  stance: Stance = {
    view: 1,
    startView: 0,
    start: GENESIS,
    end: GENESIS,
    lock: { view: 0, start: GENESIS.head, point: GENESIS },
    runs: [],
  };
  /** A base record lets earlier ones go, so the stance must follow it in the same write. */
  needsRestating = false;
  private readonly crypto: Crypto;

  constructor(crypto: Crypto) {
    super();
    this.crypto = crypto;
    this.log.floor = { ...GENESIS, time: 0 };
  }

  override get startView(): number {
    return this.stance.startView;
  }

  override get tip(): DurableState['tip'] {
    return this.log.at(this.log.length) ?? this.log.floor;
  }

  /** The latest point known to be decided. */
  get decided(): Point {
    const stable = this.checkpoint?.manifest ?? GENESIS;
    return this.receipt && this.receipt.position > stable.position ? this.receipt : stable;
  }

  /** Undefined for a position that the log does not have, or no longer has. */
  pointAt(position: number): Point | undefined {
    return position === this.log.floor.position ? this.log.floor : this.log.at(position);
  }

  recordOf(changes: Partial<Stance>): LogRecord {
    return { type: 'note', data: stance.write({ ...this.stance, end: this.tip, ...changes }) };
  }

  override apply(record: LogRecord): void {
    if (record.type === 'note') {
      this.stance = stance.read(record.data, this.crypto);
      this.log.endAt(this.stance.end);
      this.needsRestating = false;
    } else if (record.type === 'receipt') {
      if (!this.log.includes(record.receipt)) this.log.endAt(record.receipt);
      this.receipt = record.receipt;
    } else super.apply(record);
    this.needsRestating ||= record.type === 'base';
    this.view = this.stance.view;
  }
}
