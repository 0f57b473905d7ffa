import type { MessageOf } from '../wire/messages.ts';
import { samePoint, type Point, type Receipt, type Start } from '../wire/statement.ts';
import type { Verified } from '../wire/verifier.ts';
import type { Context } from './context.ts';
import { Fetcher } from './fetcher.ts';
import type { ReplicaIndex } from './groups.ts';

interface Listener {
  adopted(start: Start): void;
  receipted(receipt: Receipt): void;
}

/** Brings the log up to the latest START and receipt. */
export class CatchUp {
  fetcher: Fetcher;
  private readonly context: Context;
  private readonly listener: Listener;
  private start: Verified<Start> | undefined;
  /** The latest view whose START would undo something final here. */
  private refusedView = 0;
  /** Kept until it is reached, so that a target which moves under load is not chased forever. */
  private receipt: Receipt | undefined;
  private newestReceipt: Receipt | undefined;
  /** The base that a view change needs, which goes before the others. */
  private wanted: Point | undefined;

  constructor(context: Context, listener: Listener) {
    this.context = context;
    this.listener = listener;
    this.fetcher = new Fetcher(context);
  }

  /** The latest START known, whether or not its log is here yet. */
  get latestStart(): Start | undefined {
    return this.start ?? this.context.state.start;
  }

  get isFounded(): boolean {
    return this.context.roster.epoch > 0 || this.latestStart !== undefined;
  }

  epochBegan(): void {
    this.start = this.receipt = this.newestReceipt = this.wanted = undefined;
    this.refusedView = 0;
    this.fetcher = new Fetcher(this.context);
  }

  receiveStart(start: Start): void {
    const { state, verifier } = this.context;
    if (start.view <= Math.max(this.latestStart?.view ?? 0, this.refusedView) || start.view > state.view)
      return;
    if (!verifier.start(start)) return;
    // Below a checkpoint, only its founders show that a log is another one.
    const isRefounded = state.start?.founders.some((id, seat) => id !== start.founders[seat]);
    if (isRefounded && state.receipt) this.declareAnarchy(state.receipt);
    else this.start = start;
  }

  receiveEntries(from: ReplicaIndex, { receipt, entries }: MessageOf<'entries'>): void {
    if (!receipt) this.fetcher.receive(from, entries);
    else if (this.receiveReceipt(receipt)) this.fetcher.store(receipt, entries);
  }

  /** Whether the whole log up to `point` is stored. If not, it is fetched. */
  obtain(point: Point, holders: readonly ReplicaIndex[]): boolean {
    this.wanted = point;
    if (!this.fetcher.pursue(point, holders)) return false;
    this.wanted = undefined;
    return true;
  }

  viewLeft(): void {
    this.wanted = undefined;
  }

  /** Adopts what is complete, and asks for what is missing. */
  advance(): void {
    const { state } = this.context;
    if (this.start && this.isAtHand(this.start)) this.adopt(this.start);
    if (this.receipt?.view === this.refusedView) return this.declareAnarchy(this.receipt);
    // A receipt of a later view waits for that view's START.
    while (!this.start && this.receipt && this.receipt.view <= state.startView) {
      const { receipt } = this;
      if (receipt.position > state.receipted) {
        if (receipt.view === state.startView && !this.isAtHand(receipt)) return;
        this.acceptReceipt(receipt);
      }
      [this.receipt, this.newestReceipt] = [this.newestReceipt, undefined];
    }
  }

  /** For a receipt whose log is stored. */
  acceptReceipt(receipt: Receipt): void {
    const { effects, state } = this.context;
    const mayExtend = receipt.view === state.startView && this.context.keepsFinal(receipt);
    if (!state.log.includes(receipt) && !mayExtend) return this.declareAnarchy(receipt);
    effects.persistLazily({ type: 'receipt', receipt });
    if (receipt.position > this.context.final) effects.whenDurable(() => this.context.finalize(receipt));
    this.listener.receipted(receipt);
  }

  private receiveReceipt(receipt: Receipt): boolean {
    const { state, verifier } = this.context;
    const isOld = receipt.position <= state.receipted;
    if ((isOld && state.log.includes(receipt)) || receipt.view > state.view) return false;
    if (!verifier.receipt(receipt)) return false;
    if (isOld) this.declareAnarchy(receipt);
    else if (!this.receipt) this.receipt = receipt;
    else if (receipt.position > (this.newestReceipt ?? this.receipt).position) this.newestReceipt = receipt;
    return !isOld;
  }

  private adopt(start: Verified<Start>): void {
    this.start = undefined;
    // It may be a START that never took effect, older than this replica's checkpoint. Only a receipt shows anarchy.
    if (!this.context.keepsFinal(start)) {
      this.refusedView = start.view;
      return;
    }
    this.context.effects.persist({ type: 'start', start });
    // Adopting may forget entries beside the log, which a pursuit had counted on.
    this.fetcher.giveUp();
    this.listener.adopted(start);
  }

  private declareAnarchy({ position }: Point): void {
    this.context.effects.emit({ type: 'anarchy', position });
  }

  private isAtHand(point: Point): boolean {
    return this.wanted && !samePoint(this.wanted, point) ? false : this.fetcher.pursue(point);
  }
}
