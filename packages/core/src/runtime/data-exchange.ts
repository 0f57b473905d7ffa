import { XPaxosError } from '../errors.ts';
import { logEvent } from '../log-events.ts';
import type { Clock, Crypto, Hash, Logger } from '../ports.ts';
import { MAX_PEERS } from '../config/cluster.ts';
import type { Roster } from '../config/roster.ts';
import type { Effect } from '../protocol/effects.ts';
import type { ReplicaIndex } from '../protocol/groups.ts';
import { listsOf, type Manifest } from '../wire/checkpoint.ts';
import type { Message, MessageOf } from '../wire/messages.ts';
import type { ChunkStore } from './chunk-store.ts';
import { ChunkTransfer, MAX_REQUESTS_PER_PEER } from './chunk-transfer.ts';
import type { Engine } from './engine.ts';
import type { Journal } from './journal.ts';
import { PageRepair } from './page-repair.ts';
import type { PageStore } from './page-store.ts';
import type { Switchboard } from './switchboard.ts';

export interface ExchangeParts {
  readonly roster: Roster;
  readonly crypto: Crypto;
  readonly clock: Clock;
  readonly journal: Journal;
  readonly chunks: ChunkStore;
  readonly pages: PageStore;
  readonly logger: Logger | undefined;
  readonly switchboard: Switchboard;
  readonly engine: Engine;
}

/** Moves bulk data between this replica's disk and its peers. A peer that is not keeping up is left to ask again. */
export class DataExchange {
  private readonly parts: ExchangeParts;
  /** By peer and not by link, or reconnecting would get round the limits. */
  private readonly reads: readonly { hasEntries: boolean; chunks: number }[];
  private readonly ofCheckpoint: ChunkTransfer;
  private readonly ofDamagedPages: ChunkTransfer;
  private readonly repair: PageRepair;

  constructor(parts: ExchangeParts) {
    const { roster, chunks, pages, clock, engine, logger } = (this.parts = parts);
    this.reads = Array.from({ length: MAX_PEERS }, () => ({ hasEntries: false, chunks: 0 }));
    this.ofCheckpoint = this.newTransfer();
    this.ofDamagedPages = this.newTransfer();
    this.repair = new PageRepair({
      pages,
      transfer: this.ofDamagedPages,
      clock,
      deltaMs: roster.cluster.deltaMs,
      inUse: () => engine.executor?.pages,
      isSound: (hash) => chunks.isSound(hash),
      found(hash) {
        engine.repair(`The page ${hash}`);
        if (!engine.isStopped)
          logEvent(
            logger,
            'disk_damaged',
            `The page ${hash} is damaged, and is fetched again. Check the disk.`,
          );
      },
      // The peers may have let go of it, and then their checkpoint does without it.
      blocked: () => engine.inputLater({ type: 'checkpoint-damaged', blocksLoading: true }),
    });
    pages.onDamage = (hash): void => this.repair.report(hash);
  }

  serveEntries({ to, entries, receipt }: Extract<Effect, { type: 'serve' }>): void {
    const line = this.parts.switchboard.peer(to);
    const reads = this.reads[to]!;
    if (!line || reads.hasEntries || line.outbox.isCongested) return;
    reads.hasEntries = true;
    this.parts.journal.cache.load(entries, (loaded) => {
      reads.hasEntries = false;
      if (loaded.length > 0) this.send(to, { type: 'entries', receipt, entries: loaded });
    });
  }

  serveChunk(to: ReplicaIndex, hash: Hash): void {
    const { chunks, engine, journal, switchboard } = this.parts;
    const line = switchboard.peer(to);
    const reads = this.reads[to]!;
    if (!line || reads.chunks >= 2 * MAX_REQUESTS_PER_PEER || line.outbox.isCongested) return;
    reads.chunks++;
    const wasSound = chunks.isSound(hash);
    chunks.get(hash, (chunk) => {
      reads.chunks--;
      if (chunk instanceof XPaxosError) return;
      this.send(to, { type: 'chunk', hash, chunk });
      if (!chunk && wasSound) this.repair.report(hash);
      if (chunk || !journal.state.checkpoint?.manifest.chunks.includes(hash)) return;
      engine.guard(() => engine.input({ type: 'checkpoint-damaged', blocksLoading: false }));
    });
  }

  /** Ends the transfer under way, and begins another if given one. */
  fetch(manifest: Manifest | undefined): void {
    const { engine } = this.parts;
    this.ofCheckpoint.pursue(
      manifest && {
        hashes: manifest.chunks,
        lists: listsOf(manifest),
        stalled: () => engine.inputLater({ type: 'transfer-stalled' }),
        reached: () => engine.inputLater({ type: 'fetched', digest: manifest.digest }),
      },
    );
  }

  receiveChunk(from: ReplicaIndex, message: MessageOf<'chunk'>): void {
    this.ofCheckpoint.receive(from, message);
    this.ofDamagedPages.receive(from, message);
  }

  advance(): void {
    this.ofCheckpoint.advance();
    this.repair.advance();
  }

  stop(): void {
    this.ofCheckpoint.pursue(undefined);
    this.ofDamagedPages.pursue(undefined);
  }

  private newTransfer(): ChunkTransfer {
    const { roster, chunks, crypto, clock, switchboard } = this.parts;
    return new ChunkTransfer({
      chunks,
      crypto,
      clock,
      deltaMs: roster.cluster.deltaMs,
      windowBytes: roster.cluster.windowBytes,
      peers: () => switchboard.connected,
      request: (peer, hash) => this.send(peer, { type: 'want-chunk', hash }),
    });
  }

  private send(to: ReplicaIndex, message: Message): void {
    const { engine, switchboard } = this.parts;
    engine.guard(() => switchboard.send([to], message));
  }
}
