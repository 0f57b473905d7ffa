import type { Hash } from '../ports.ts';
import type { Bundle } from '../wire/bundle.ts';
import type { Manifest } from '../wire/checkpoint.ts';
import type { Pardon } from '../wire/evidence.ts';
import type { MessageOf, PeerMessage } from '../wire/messages.ts';
import type { ReadRequest } from '../wire/read.ts';
import type { Succession } from '../wire/succession.ts';
import type { Verified } from '../wire/verifier.ts';
import type { Time } from './context.ts';
import type { Effect } from './effects.ts';
import type { Applied } from './fault-detection.ts';
import type { ReplicaIndex } from './groups.ts';
import type { StoredEntry } from './log.ts';
import type { ReadBatch } from './reads.ts';
import type { StandingFacts } from './standing.ts';

/** All that the runtime can tell the protocol. */
export type Input =
  | { readonly type: 'message'; readonly from: ReplicaIndex; readonly message: PeerMessage }
  /** In another protocol's own format. XPaxos gets none. */
  | { readonly type: 'frame'; readonly from: ReplicaIndex; readonly frame: Uint8Array }
  | { readonly type: 'link'; readonly peer: ReplicaIndex; readonly up: boolean }
  | { readonly type: 'epochs'; readonly successions: readonly Succession[] }
  | { readonly type: 'bundle'; readonly bundle: Verified<Bundle> }
  | { readonly type: 'read'; readonly request: ReadRequest }
  | { readonly type: 'evaluated'; readonly batch: ReadBatch; readonly digest: Hash }
  | { readonly type: 'pardon'; readonly pardon: Pardon }
  | { readonly type: 'synced'; readonly records: number }
  | { readonly type: 'applied'; readonly applied: Applied }
  | { readonly type: 'checkpoint-taken'; readonly manifest: Manifest }
  | { readonly type: 'loaded'; readonly manifest: Manifest }
  /** Every chunk of the manifest with this digest is on disk. */
  | { readonly type: 'fetched'; readonly digest: string }
  | { readonly type: 'transfer-stalled' }
  | { readonly type: 'checkpoint-damaged'; readonly blocksLoading: boolean }
  | { readonly type: 'entries-damaged'; readonly entries: readonly StoredEntry[] }
  /** Pending input has been read and no write is under way. */
  | { readonly type: 'disk-idle' }
  /** Time has passed, and pending input has been read. */
  | { readonly type: 'tick' }
  /** It has applied a bundle that it signed after it started. */
  | { readonly type: 'noop-applied'; readonly position: number }
  | { readonly type: 'closing' };

/** What the runtime needs of a protocol. */
export interface Stepper {
  readonly standing: StandingFacts;
  readonly final: number;
  readonly wakeAt: number;
  readonly isSettled: boolean;
  readonly durableFaults: Omit<MessageOf<'faults'>, 'type'>;
  step(input: Input, time: Time): Effect[];
}
