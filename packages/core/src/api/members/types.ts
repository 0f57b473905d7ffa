import type { ClientConfig, Cluster, Key } from '../../config/cluster.ts';
import type { PublicKey } from '../../ports.ts';

/** What `generateKey` gives. All but `key` is public. */
export interface NewKey {
  /** The content of a key file. */
  readonly key: Key;
  readonly publicKey: PublicKey;
  /** The pin of the certificate in `key`, if it has one. */
  readonly certificate?: string;
}

export interface ReplicaKey {
  readonly publicKey: PublicKey;
  /** Needed where links are TLS: a pin, or `supplied`. */
  readonly certificate?: string | undefined;
}

export interface NewReplica extends ReplicaKey {
  readonly id: string;
  readonly address: string;
}

export interface NewClient {
  readonly id: string;
  /** `client` by default. */
  readonly role?: ClientConfig['role'] | undefined;
  readonly publicKey: PublicKey;
}

/** A standby that must catch up before it can vote. */
export interface CatchUpProgress {
  readonly replica: string;
  /** Null while it is unreachable. */
  readonly applied: number | null;
  /** The position that the cluster has reached. */
  readonly target: number;
  readonly problem: string;
}

export interface ChangeOptions {
  /** For the whole call. Without it each commit gets 10 seconds, and a standby as long as it needs to catch up. */
  readonly timeoutMs?: number | undefined;
  readonly signal?: AbortSignal | undefined;
  /** Called again and again while the call waits for a standby. */
  readonly onProgress?: ((progress: CatchUpProgress) => void) | undefined;
}

/**
 * Each method resolves with the cluster file once its members have committed. All but `file` need an admin key. A call
 * that was interrupted can be made again, and does only what is left.
 */
export interface Membership {
  /** The present cluster file. */
  file(options?: Omit<ChangeOptions, 'onProgress'>): Promise<Cluster>;
  /** Adds a standby, which holds the log and casts no vote. Start it with the file that this gives. */
  add(replica: NewReplica, options?: ChangeOptions): Promise<Cluster>;
  /** Waits for an even number of standbys to catch up, and makes them voters. */
  promote(ids: readonly string[], options?: ChangeOptions): Promise<Cluster>;
  /** Adds `next` unless it stands by already, waits for it to catch up, gives it the vote of `old`, and removes that. */
  replace(old: string, next: string | NewReplica, options?: ChangeOptions): Promise<Cluster>;
  /** Removes standbys, and an even number of voters. */
  remove(ids: string | readonly string[], options?: ChangeOptions): Promise<Cluster>;
  /** The replica stops with REMOVED. Open it with the new key, the file that this gives, and its old data or none. */
  rotate(id: string, key: ReplicaKey, options?: ChangeOptions): Promise<Cluster>;
  /** The replica goes on listening where it did until it is opened again. */
  move(id: string, address: string, options?: ChangeOptions): Promise<Cluster>;
  /** Makes a voter the primary, until the next view change. */
  lead(id: string, options?: ChangeOptions): Promise<Cluster>;
  addClient(client: NewClient, options?: ChangeOptions): Promise<Cluster>;
  /** Its links close, and its calls fail with UNAUTHORIZED. */
  revokeClient(id: string, options?: ChangeOptions): Promise<Cluster>;
}
