import type { AnyMachine, Crypto, Transport } from '@xpaxos/core';
import type { Progress } from '@xpaxos/core/backup';
import type { Layout } from '../cluster-directory.ts';
import type { ClusterSource, KeySource } from '../config-files.ts';

export interface JobOptions {
  /** Stops the job, which leaves nothing behind. */
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: ((progress: Progress) => void) | undefined;
}

export interface BackupOptions extends JobOptions {
  readonly cluster: ClusterSource;
  /** An admin's. */
  readonly key: KeySource;
  /** The path of a file that does not exist yet. */
  readonly to: string;
  /** How long it may go without progress: 30 seconds by default. */
  readonly timeoutMs?: number | undefined;
  readonly crypto?: Crypto | undefined;
  readonly transport?: Transport | undefined;
}

export interface CopyOptions extends JobOptions {
  /** The path of a backup, or of a data directory that no replica is using. */
  readonly from: string;
  /** The file of the cluster that it is from. A backup holds its own, which is then checked against this. */
  readonly cluster?: ClusterSource | undefined;
  /** What the cluster ran. A log needs none. */
  readonly machine?: AnyMachine | undefined;
}

/** Without `hosts`, `basePort` or another number of `replicas`, the voters stay at their addresses. */
export interface RestoreOptions extends CopyOptions, Layout {
  /** A new or empty directory, for the cluster file, the replicas' keys and their data. */
  readonly to: string;
  /** Above that of every earlier cluster of this history. By default the time, in milliseconds since 1970. */
  readonly generation?: number | undefined;
  /** Goes on even though `machine` gives other results than callers were told. */
  readonly acceptNewResults?: boolean | undefined;
}

/** What a backup or a data directory holds. */
export interface CopySummary {
  readonly path: string;
  /** The id of the cluster that it is from. */
  readonly cluster: string;
  readonly generation: number;
  /** Whose data directory it is, or null for a backup. */
  readonly replica: string | null;
  /** The machine's name. */
  readonly machine: string;
  /** Of its last entry. `time` is agreed time, in milliseconds since 1970. */
  readonly position: number;
  readonly head: string;
  readonly time: number;
  /** Less than `position` only in a data directory whose replica had seen no receipt for its last entries. */
  readonly final: number;
  /** The position of its checkpoint, or null if it has the entries from the first. */
  readonly checkpoint: number | null;
}

export interface Replayed {
  /** The indexes that a log holds. Null for another machine, or if the entries were not run. */
  readonly records: { readonly first: number; readonly last: number } | null;
}

export interface BackupResult extends CopySummary, Replayed {
  readonly bytes: number;
}

export interface VerifyResult extends CopySummary, Replayed {
  readonly chunks: number;
  /** Whether the entries were run too, which takes the machine. */
  readonly replayed: boolean;
}

export interface RestoreResult extends Replayed {
  readonly from: CopySummary;
  /** The path of the new cluster file. */
  readonly cluster: string;
  readonly generation: number;
  /** With the paths of the key file and the data directory. */
  readonly replicas: readonly Readonly<Record<'id' | 'address' | 'key' | 'data', string>>[];
}
