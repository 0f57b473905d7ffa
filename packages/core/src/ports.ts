import type { Cluster } from './config/cluster.ts';
import type { XPaxosError } from './errors.ts';

/** SHA-256, as 64 lower-case hex digits. */
export type Hash = string;
/** An Ed25519 public key, as 64 lower-case hex digits. */
export type PublicKey = string;
/** An Ed25519 signature, as 128 lower-case hex digits. */
export type Signature = string;

export interface Signer {
  readonly publicKey: PublicKey;
  sign(text: string): Signature;
}

/** All that is signed is a short line of text. Text is hashed and signed as UTF-8. */
export interface Crypto {
  hash(data: Uint8Array | string): Hash;
  /** `secretKey` is the 32-byte seed in hex. */
  signer(secretKey: string): Signer;
  /** Never throws. Every backend must give the same verdict on every input. */
  verify(publicKey: PublicKey, text: string, signature: Signature): boolean;
  /** False unless the key is a canonical point of prime order. */
  isValidKey(publicKey: PublicKey): boolean;
  /** `bytes` unpredictable bytes, in hex. */
  random(bytes: number): string;
}

export interface Clock {
  /** Whole milliseconds since 1970. */
  now(): number;
  /** Milliseconds that never go back. */
  monotonic(): number;
  /** Returns a function that cancels the timer. */
  after(ms: number, callback: () => void): () => void;
  /** Runs `callback` once the input that is already waiting has been read. */
  defer(callback: () => void): void;
}

/** One authenticated connection. Frames arrive whole and in order until it closes. */
export interface Link {
  /** The key that the other end proved to hold. */
  readonly peer: PublicKey;
  /** The other end's index in `cluster.replicas` when the link opened, or undefined if it connected as a client. */
  readonly replica: number | undefined;
  /** Bytes passed to `send` and not yet handed to the network. */
  readonly bufferedBytes: number;
  /** Never throws, and never changes `frame`. */
  send(frame: Uint8Array): void;
  /** Stops reading from the network, so that a flood costs nothing. Frames that were read may still arrive. */
  pause?(): void;
  resume?(): void;
  close(): void;
}

/** A transport never calls these from inside a method of a link. */
export interface LinkEvents {
  /** At most one link per replica is open at a time: the old one is `closed` first. */
  opened(link: Link): void;
  /** The receiver owns `frame` and may keep it. */
  received(link: Link, frame: Uint8Array): void;
  /** `bufferedBytes` has fallen. */
  drained(link: Link): void;
  closed(link: Link): void;
  /** A dial failed or was refused while no link to that replica was open. The transport keeps trying. */
  unreachable(replica: number, reason: XPaxosError): void;
}

export interface TransportOptions {
  readonly cluster: Cluster;
  readonly crypto: Crypto;
  readonly signer: Signer;
  /** This process's index in `cluster.replicas`. A client has none, and does not listen. */
  readonly replica: number | undefined;
  /** A larger frame ends its link. */
  readonly maxFrameBytes: number;
}

/**
 * Keeps a link open to every replica, and on a replica accepts links from clients. Only keys of the cluster get
 * one, and a replica's key may also connect as a client.
 */
export interface Transport {
  /** Resolves once it listens; it does not wait for peers. */
  start(options: TransportOptions, events: LinkEvents): Promise<void>;
  /**
   * The members have changed, and with them the indexes. From now on it dials and admits by this file. Open links
   * stay open, and it goes on listening where it did.
   */
  update(members: Pick<TransportOptions, 'cluster' | 'replica'>): void;
  /** Throws BAD_CONFIG if `start` would refuse this file, so that no change of members leads to it. */
  check?(cluster: Cluster): void;
  /** Gives frames already sent a moment to leave, then ends every link. No event follows the call. */
  close(): Promise<void>;
}

/** Where a record lies. Offsets rise from record to record; only the storage knows more of them. */
export interface Extent {
  readonly offset: number;
  readonly length: number;
}

/** A few kilobytes of a chunk. */
export interface ChunkPart {
  readonly hash: Hash;
  readonly offset: number;
  readonly length: number;
}

export type Callback<T> = (result: T | XPaxosError) => void;

/** A Callback for a call that has no result. */
export type Done = (error: XPaxosError | undefined) => void;

/**
 * An append-only sequence of records, and the chunks of checkpoints. The hot calls take callbacks, so that
 * the simulator can run without an event loop. No callback is made before its call has returned.
 */
export interface Storage {
  /** Where the data is, for messages. */
  readonly name: string;
  /**
   * Takes sole ownership, or fails with DATA_DIR_LOCKED, and replays every record in order. `replay` may keep
   * `record`, and what it throws is passed on.
   * Fails with DATA_CORRUPT if records are damaged or missing, and may then be called again after `setAside`.
   */
  open(replay: (record: Uint8Array, extent: Extent) => void): Promise<{ readonly hasSetAside: boolean }>;
  /** Moves every record out of the way and deletes nothing. The chunks stay. */
  setAside(): Promise<void>;
  /** Deletes what was set aside. */
  discardSetAside(done: Done): void;
  /**
   * Makes all of `records` durable, or after a crash perhaps none. Each record is given in parts, to be
   * stored end to end. The caller waits for `done` before the next append, and never appends after a failure.
   */
  append(records: readonly (readonly Uint8Array[])[], done: Callback<Extent[]>): void;
  /** Gives undefined for each record that is damaged, and the others all the same. */
  read(extents: readonly Extent[], done: Callback<(Uint8Array | undefined)[]>): void;
  /** Lets go of the oldest appends that lie wholly before `offset`; it may keep some. Reads under way finish. */
  dropBefore(offset: number, done: Done): void;
  /** Durable when done. It replaces a chunk of the same hash. `isReadSoon` is a hint for caches. */
  putChunk(hash: Hash, chunk: Uint8Array, done: Done, isReadSoon?: boolean): void;
  /** Gives undefined for one that is missing or unreadable. The caller checks the hash. */
  getChunk(hash: Hash, done: Callback<Uint8Array | undefined>): void;
  /** Gives undefined for each part that is missing, cut short or unreadable. The caller checks the others. */
  getChunkParts(parts: readonly ChunkPart[], done: Callback<(Uint8Array | undefined)[]>): void;
  /** Deletes every other chunk, except those whose `putChunk` finishes after this call was made. */
  keepChunks(hashes: ReadonlySet<Hash>, done: Done): void;
  /** Waits for calls under way. Safe after a failed `open`. */
  close(): Promise<void>;
}

export interface LogEntry {
  readonly level: 'info' | 'warn' | 'error';
  /** Stable, unlike the message. */
  readonly event: string;
  readonly message: string;
  readonly fields: Readonly<Record<string, string | number | readonly string[] | undefined>>;
}

export interface Logger {
  /** If present, it gets each event in place of the methods below. */
  entry?(entry: LogEntry): void;
  info(message: string): void;
  warn(message: string): void;
  error(message: string): void;
}
