import { XPaxosError } from '../errors.ts';
import { CHUNK_BYTES } from '../machine/state/held-state.ts';
import type { Clock, Crypto, Hash } from '../ports.ts';
import type { ReplicaIndex } from '../protocol/groups.ts';
import type { MessageOf } from '../wire/messages.ts';
import type { ChunkStore } from './chunk-store.ts';

export const MAX_REQUESTS_PER_PEER = 4;
/** Chunks being read or written here. It bounds the memory of a transfer, whatever the size of the state. */
const MAX_DISK_CALLS = 16;
const TIMEOUT_IN_DELTAS = 8;
/** The timeout when only a few requests remain, and a peer that has never failed has nothing to do. */
const LAST_TIMEOUT_IN_DELTAS = 1;
/** It has stalled if so long brings less than two windows, an eighth of what a correct peer can send. */
const STALL_IN_DELTAS = 16;

export interface TransferParts {
  readonly chunks: ChunkStore;
  readonly crypto: Crypto;
  readonly clock: Clock;
  readonly deltaMs: number;
  readonly windowBytes: number;
  peers(): ReplicaIndex[];
  request(peer: ReplicaIndex, hash: Hash): void;
}

export interface Goal {
  readonly hashes: readonly Hash[];
  /** Those of them that name pages, which are then wanted too. */
  readonly lists: readonly Hash[];
  /** Repeats for as long as too few chunks come. */
  stalled(): void;
  reached(): void;
}

/**
 * Gets chunks onto the disk. Sound ones that are there already are kept, so it resumes after a restart. It asks
 * all peers at once, so one that stalls or lies only loses its share of the work.
 */
export class ChunkTransfer {
  private readonly parts: TransferParts;
  private goal: Goal | undefined;
  /** What the goal still needs. Each is unchecked, missing, requested or on its way to or from the disk. */
  private lacking = new Set<Hash>();
  private unchecked = new Set<Hash>();
  private missing = new Set<Hash>();
  // These outlast a goal, since under load the next checkpoint comes before they end, and shares most pages.
  private readonly requested = new Map<Hash, { readonly peer: ReplicaIndex; readonly at: number }>();
  private readonly atDisk = new Set<Hash>();
  private readonly benchedUntil = new Map<ReplicaIndex, number>();
  private period = { began: 0, chunks: 0 };

  constructor(parts: TransferParts) {
    this.parts = parts;
  }

  /** In place of any other goal. */
  pursue(goal: Goal | undefined): void {
    this.goal = goal;
    this.period = { began: this.parts.clock.monotonic(), chunks: 0 };
    this.lacking = new Set(goal?.hashes);
    this.unchecked = new Set(goal?.hashes);
    this.missing = new Set();
    this.benchedUntil.clear();
    if (!goal) this.requested.clear();
    this.advance();
  }

  receive(from: ReplicaIndex, { hash, chunk }: MessageOf<'chunk'>): void {
    const { chunks, crypto } = this.parts;
    const isAsked = this.requested.get(hash)?.peer === from;
    // A late answer still counts, or a slow link would never finish.
    const isWanted = this.missing.has(hash) || this.requested.has(hash);
    if (!isAsked && !(isWanted && this.atDisk.size < MAX_DISK_CALLS)) return;
    if (chunk && crypto.hash(chunk) === hash) {
      this.requested.delete(hash);
      this.missing.delete(hash);
      this.atDisk.add(hash);
      chunks.put(hash, chunk, (error) => this.diskCallEnded(hash, error ?? chunk));
    } else if (isAsked) this.takeBack(hash, from, chunk ? TIMEOUT_IN_DELTAS : 1);
    this.advance();
  }

  /** Call it regularly, for its timeouts. */
  advance(): void {
    const { goal } = this;
    if (!goal) return;
    const now = this.parts.clock.monotonic();
    if (now - this.period.began > STALL_IN_DELTAS * this.parts.deltaMs) {
      if (this.period.chunks * CHUNK_BYTES < 2 * this.parts.windowBytes) goal.stalled();
      this.period = { began: now, chunks: 0 };
    }
    const peers = this.parts.peers();
    const isIdle = (peer: ReplicaIndex): boolean => !this.benchedUntil.has(peer) && this.openAt(peer) === 0;
    const isAtEnd = this.missing.size + this.unchecked.size === 0 && peers.some(isIdle);
    const timeout = (isAtEnd ? LAST_TIMEOUT_IN_DELTAS : TIMEOUT_IN_DELTAS) * this.parts.deltaMs;
    for (const [hash, { peer, at }] of this.requested) {
      if (!peers.includes(peer)) this.takeBack(hash, peer, 0);
      else if (now > at + timeout) this.takeBack(hash, peer, TIMEOUT_IN_DELTAS);
    }
    // Those that never failed go first, or two stalling peers could pass the last chunks back and forth.
    const until = (peer: ReplicaIndex): number => this.benchedUntil.get(peer) ?? 0;
    for (const peer of peers.toSorted((a, b) => until(a) - until(b)))
      if (now >= until(peer)) this.ask(peer, now);
    this.checkDisk();
    if (this.lacking.size > 0) return;
    this.pursue(undefined);
    goal.reached();
  }

  private checkDisk(): void {
    for (const hash of this.unchecked) {
      if (this.atDisk.size >= MAX_DISK_CALLS / 2 && this.missing.size > 0) return;
      if (this.atDisk.size >= MAX_DISK_CALLS || this.missing.size >= MAX_DISK_CALLS) return;
      this.unchecked.delete(hash);
      if (this.requested.has(hash) || this.atDisk.has(hash) || !this.lacking.has(hash)) continue;
      if (this.missing.has(hash)) continue;
      this.atDisk.add(hash);
      this.parts.chunks.check(hash, (chunk) => this.diskCallEnded(hash, chunk));
    }
  }

  private openAt(peer: ReplicaIndex): number {
    return [...this.requested.values()].filter((request) => request.peer === peer).length;
  }

  private ask(peer: ReplicaIndex, now: number): void {
    let open = this.openAt(peer);
    for (const hash of this.missing) {
      if (open++ >= MAX_REQUESTS_PER_PEER || this.atDisk.size >= MAX_DISK_CALLS) return;
      this.missing.delete(hash);
      this.requested.set(hash, { peer, at: now });
      this.parts.request(peer, hash);
    }
  }

  private takeBack(hash: Hash, peer: ReplicaIndex, benchedDeltas: number): void {
    const { clock, deltaMs } = this.parts;
    this.requested.delete(hash);
    if (!this.lacking.has(hash)) return;
    this.missing.add(hash);
    this.benchedUntil.set(peer, clock.monotonic() + benchedDeltas * deltaMs);
  }

  private diskCallEnded(hash: Hash, chunk: Uint8Array | XPaxosError | undefined): void {
    const { chunks } = this.parts;
    if (chunk instanceof XPaxosError) return chunks.onFailure(chunk);
    this.atDisk.delete(hash);
    this.period.chunks++;
    if (!chunk) {
      if (this.lacking.has(hash)) this.missing.add(hash);
    } else if (this.lacking.delete(hash) && this.goal?.lists.includes(hash)) {
      // The newest first: the oldest may soon be trimmed away.
      for (const page of chunks.learn(hash, chunk).toReversed()) {
        if (chunks.isSound(page)) continue;
        this.lacking.add(page);
        this.unchecked.add(page);
      }
    }
    this.advance();
  }
}
