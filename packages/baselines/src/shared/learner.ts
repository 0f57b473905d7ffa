import { Fetcher, samePoint, type Context, type Point } from '@xpaxos/core/internal';
import { MAX_LANDMARKS, type MessageOf } from './messages.ts';
import type { BaselineState } from './stance.ts';
import { asReceipt } from './unsigned.ts';

/** Keeps what is decided, and catches up with what others have decided. */
export class Learner {
  readonly fetcher: Fetcher;
  /** When something was last decided. */
  advancedAt = 0;
  private readonly context: Context;
  private readonly state: BaselineState;
  /** Kept until it is reached, so that a target which moves under load is not chased forever. */
  private target: Point | undefined;
  /** What peers had decided one beat ago. Under load every replica is a little behind, and needs no fetch. */
  private rumoured: Point | undefined;

  constructor(context: Context, state: BaselineState) {
    this.context = context;
    this.state = state;
    this.fetcher = new Fetcher(context);
  }

  /** Under load no two replicas have decided equally much, but they have passed the same round numbers. */
  get landmarks(): Point[] {
    const { position } = this.state.decided;
    const rounded = Array.from({ length: MAX_LANDMARKS }, (_, power) => position - (position % 4 ** power));
    return [...new Set(rounded)].flatMap((each) => this.state.pointAt(each) ?? []);
  }

  /** For a point that is surely decided. */
  learn(point: Point): void {
    if (point.position <= this.state.decided.position) return;
    if (this.state.log.includes(point)) this.decide(point);
    else this.target ??= point;
  }

  /** Once a beat. It believes what so many `witnesses` agree on. */
  listen(beats: readonly MessageOf<'beat'>[], witnesses: number): void {
    if (this.rumoured) this.learn(this.rumoured);
    const isVouched = (point: Point): boolean =>
      beats.filter(({ decided }) => decided.some((other) => samePoint(point, other))).length >= witnesses;
    const points = beats.flatMap(({ decided }) => decided).sort((a, b) => b.position - a.position);
    this.rumoured = points.find(isVouched);
  }

  advance(): void {
    const { target } = this;
    if (!target) return;
    const isAhead = target.position > this.state.decided.position;
    if (isAhead && !this.fetcher.pursue(target)) return;
    this.target = undefined;
    if (isAhead && this.context.keepsFinal(target)) this.decide(target);
  }

  /** A quorum has it on disk, so this replica need not sync again before it applies. */
  private decide(point: Point): void {
    const { effects, roster, suspicion, time } = this.context;
    const { view, startView } = this.state;
    effects.persistLazily({ type: 'receipt', receipt: asReceipt(roster, view, point) });
    this.context.finalize(point);
    this.advancedAt = time.running;
    if (startView === view) suspicion.progressed(view);
  }
}
