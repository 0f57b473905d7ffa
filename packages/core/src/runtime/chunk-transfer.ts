import { XPaxosError } from '../errors.ts';
import { CHUNK_BYTES } from '../machine/state/held-state.ts';
import type { Clock, Crypto, Hash, Storage } from '../ports.ts';
import type { ReplicaIndex } from '../protocol/groups.ts';
import type { Manifest } from '../wire/checkpoint.ts';
import type { MessageOf } from '../wire/messages.ts';
import { readChunk } from './checkpoint-loader.ts';

export const MAX_REQUESTS_PER_PEER = 4;
/** Chunks being read or written here. It bounds the memory of a transfer, whatever the size of the state. */
const MAX_DISK_CALLS = 16;
const TIMEOUT_IN_DELTAS = 8;
/** It has stalled if so long brings less than two windows, an eighth of what a correct peer can send. */
const STALL_IN_DELTAS = 16;

export interface TransferParts {
  readonly storage: Storage;
  readonly crypto: Crypto;
  readonly clock: Clock;
  readonly deltaMs: number;
  readonly windowBytes: number;
  peers(): ReplicaIndex[];
  request(peer: ReplicaIndex, hash: Hash): void;
  /** Repeats for as long as too few chunks come. */
  stalled(): void;
  finished(error: XPaxosError | undefined): void;
}

/**
 * Gets every chunk of one checkpoint onto the disk. Sound ones that are there already are kept, so it resumes after
 * a restart. It asks all peers at once, so one that stalls or lies only loses its share of the work.
 */
export class ChunkTransfer {
  private readonly parts: TransferParts;
  private readonly unchecked: Hash[];
  private readonly missing = new Set<Hash>();
  private readonly requested = new Map<Hash, { readonly peer: ReplicaIndex; readonly deadline: number }>();
  private readonly benchedUntil = new Map<ReplicaIndex, number>();
  private diskCalls = 0;
  private period: { readonly began: number; chunks: number };
  private isOver = false;

  constructor(manifest: Manifest, parts: TransferParts) {
    this.parts = parts;
    this.period = { began: parts.clock.monotonic(), chunks: 0 };
    this.unchecked = [...new Set(manifest.chunks)].reverse();
  }

  cancel(): void {
    this.isOver = true;
  }

  receive(from: ReplicaIndex, { hash, chunk }: MessageOf<'chunk'>): void {
    const { crypto, storage } = this.parts;
    const isAsked = this.requested.get(hash)?.peer === from;
    // A late answer still counts, or a slow link would never finish.
    if (!isAsked && !(this.missing.has(hash) && this.diskCalls < MAX_DISK_CALLS)) return;
    if (chunk && crypto.hash(chunk) === hash) {
      this.requested.delete(hash);
      this.missing.delete(hash);
      this.diskCalls++;
      storage.putChunk(hash, chunk, (error) => this.diskCallEnded(error));
    } else if (isAsked) this.takeBack(hash, from, chunk ? TIMEOUT_IN_DELTAS : 1);
    this.advance();
  }

  /** Call it regularly, for its timeouts. */
  advance(): void {
    if (this.isOver) return;
    const { clock, crypto, storage } = this.parts;
    const now = clock.monotonic();
    if (now - this.period.began > STALL_IN_DELTAS * this.parts.deltaMs) {
      if (this.period.chunks * CHUNK_BYTES < 2 * this.parts.windowBytes) this.parts.stalled();
      this.period = { began: now, chunks: 0 };
    }
    const peers = this.parts.peers();
    for (const [hash, { peer, deadline }] of this.requested) {
      if (!peers.includes(peer)) this.takeBack(hash, peer, 0);
      else if (now > deadline) this.takeBack(hash, peer, TIMEOUT_IN_DELTAS);
    }
    // Those that never failed go first, or two stalling peers could pass the last chunks back and forth.
    const until = (peer: ReplicaIndex): number => this.benchedUntil.get(peer) ?? 0;
    for (const peer of peers.toSorted((a, b) => until(a) - until(b)))
      if (now >= until(peer)) this.ask(peer, now);
    while (this.diskCalls < MAX_DISK_CALLS / 2 && this.unchecked.length > 0) {
      const hash = this.unchecked.pop()!;
      this.diskCalls++;
      readChunk(storage, crypto, hash, (chunk) => {
        if (!chunk) this.missing.add(hash);
        this.diskCallEnded(chunk instanceof XPaxosError ? chunk : undefined);
      });
    }
    if (this.diskCalls + this.missing.size + this.requested.size === 0) this.finish(undefined);
  }

  private ask(peer: ReplicaIndex, now: number): void {
    let open = [...this.requested.values()].filter((request) => request.peer === peer).length;
    for (const hash of this.missing) {
      if (open++ >= MAX_REQUESTS_PER_PEER || this.diskCalls >= MAX_DISK_CALLS) return;
      this.missing.delete(hash);
      this.requested.set(hash, { peer, deadline: now + TIMEOUT_IN_DELTAS * this.parts.deltaMs });
      this.parts.request(peer, hash);
    }
  }

  private takeBack(hash: Hash, peer: ReplicaIndex, benchedDeltas: number): void {
    const { clock, deltaMs } = this.parts;
    this.requested.delete(hash);
    this.missing.add(hash);
    this.benchedUntil.set(peer, clock.monotonic() + benchedDeltas * deltaMs);
  }

  private diskCallEnded(error: XPaxosError | undefined): void {
    this.diskCalls--;
    this.period.chunks++;
    if (error) this.finish(error);
    else this.advance();
  }

  private finish(error: XPaxosError | undefined): void {
    if (this.isOver) return;
    this.isOver = true;
    this.parts.finished(error);
  }
}
