import type { Hash } from '../ports.ts';
import type { Manifest } from '../wire/checkpoint.ts';
import type { Evidence } from '../wire/evidence.ts';
import type { PeerMessage } from '../wire/messages.ts';
import type { LogRecord } from '../wire/records.ts';
import type { Receipt } from '../wire/statement.ts';
import type { Verifier } from '../wire/verifier.ts';
import type { DurableState } from './durable-state.ts';
import type { ReplicaIndex } from './groups.ts';
import type { StoredEntry } from './log.ts';
import type { ReadBatch } from './reads.ts';
import type { Selection } from './select-log.ts';
import type { Complaint } from './suspicion.ts';

/** What the protocol tells its runtime, besides what to persist and send. */
export type Notice =
  /** From here on, indexes and views are those of this verifier's epoch. */
  | { readonly type: 'epoch'; readonly verifier: Verifier }
  /** Its key has no seat in that epoch, and that is on disk. */
  | { readonly type: 'removed' }
  | { readonly type: 'suspected'; readonly view: number; readonly complaint: Complaint }
  | { readonly type: 'selected'; readonly view: number; readonly selection: Selection }
  | { readonly type: 'started'; readonly view: number }
  | { readonly type: 'receipt'; readonly receipt: Receipt }
  /** With no receipt, the members did not agree in time. */
  | { readonly type: 'read-closed'; readonly batch: ReadBatch; readonly receipt: Receipt | undefined }
  /** This bundle or read was dropped, since its key has too much waiting. */
  | { readonly type: 'refused'; readonly request: Hash }
  | { readonly type: 'fault'; readonly evidence: Evidence }
  | { readonly type: 'recovering'; readonly isNew: boolean }
  | { readonly type: 'recovered' }
  | { readonly type: 'disputed' }
  | { readonly type: 'checkpointed'; readonly position: number }
  /** Checkpoints pile up without t+1 replicas agreeing on one. */
  | { readonly type: 'unstable'; readonly position: number }
  /** Get this checkpoint's chunks onto the disk, in place of any other transfer. */
  | { readonly type: 'transfer'; readonly manifest: Manifest | undefined }
  /** Replace the state by this stored checkpoint's, or by the initial one. */
  | { readonly type: 'load'; readonly manifest: Manifest | undefined }
  | { readonly type: 'repaired' }
  | { readonly type: 'damaged'; readonly position: number }
  | { readonly type: 'diverged'; readonly position: number }
  | { readonly type: 'anarchy'; readonly position: number };

export interface Persist {
  readonly type: 'persist';
  readonly record: LogRecord;
  readonly lazy: boolean;
  /** For a base record: the entries that it, or a later record, may rely on. */
  readonly retained: readonly StoredEntry[] | undefined;
}

export type Effect =
  | Persist
  | {
      readonly type: 'keep-chunks';
      readonly manifests: readonly Manifest[];
      readonly offered: readonly Manifest[];
    }
  | { readonly type: 'evaluate'; readonly batch: ReadBatch }
  | { readonly type: 'send'; readonly to: readonly ReplicaIndex[]; readonly message: PeerMessage }
  | { readonly type: 'send-frame'; readonly to: readonly ReplicaIndex[]; readonly frame: Uint8Array }
  /** Send these entries, reading them from disk if need be. */
  | {
      readonly type: 'serve';
      readonly to: ReplicaIndex;
      readonly entries: readonly StoredEntry[];
      readonly receipt: Receipt | undefined;
    }
  | Notice;

/** Collects the protocol's output, and is the one place that holds a message back until its records are on disk. */
export class Effects {
  private readonly state: DurableState;
  private ready: Effect[] = [];
  private readonly held: { readonly until: number; readonly action: () => void }[] = [];
  // Counts of records since this process started.
  private written = 0;
  private required = 0;
  private durable = 0;

  constructor(state: DurableState) {
    this.state = state;
  }

  /** Takes effect in memory at once; later sends wait until it is on disk. */
  persist(record: LogRecord): void {
    this.write(record, false);
    this.required = this.written;
  }

  /** For what no message depends on: it goes out with the next write. */
  persistLazily(record: LogRecord): void {
    this.write(record, true);
  }

  whenDurable(action: () => void): void {
    if (this.held.length === 0 && this.durable >= this.required) action();
    else this.held.push({ until: this.required, action });
  }

  /** For what speaks of indexes or views, which mean something else in the next epoch. */
  whenDurableInEpoch(action: () => void): void {
    const { epoch } = this.state;
    this.whenDurable(() => this.state.epoch === epoch && action());
  }

  send(to: readonly ReplicaIndex[], message: PeerMessage): void {
    this.whenDurableInEpoch(() => this.sendAtOnce(to, message));
  }

  /** Only for a message that asserts nothing, or only what is on disk already. */
  sendAtOnce(to: readonly ReplicaIndex[], message: PeerMessage): void {
    if (to.length > 0) this.ready.push({ type: 'send', to, message });
  }

  emit(effect: Effect): void {
    this.ready.push(effect);
  }

  /** `records` more records have reached the disk. */
  synced(records: number): void {
    this.durable += records;
    while (this.held[0] && this.held[0].until <= this.durable) this.held.shift()!.action();
  }

  /** Whether everything that a message waits for is on disk. */
  get isSettled(): boolean {
    return this.durable >= this.required;
  }

  take(): Effect[] {
    const { ready } = this;
    this.ready = [];
    return ready;
  }

  private write(record: LogRecord, lazy: boolean): void {
    this.state.apply(record);
    this.written++;
    const retained = record.type === 'base' ? this.state.log.entries : undefined;
    this.ready.push({ type: 'persist', record, lazy, retained });
  }
}
