import { XPaxosError } from '../errors.ts';
import type { Clock, Crypto, Hash } from '../ports.ts';
import type { Roster } from '../config/roster.ts';
import type { Effect } from '../protocol/effects.ts';
import type { ReplicaIndex } from '../protocol/groups.ts';
import type { Input } from '../protocol/inputs.ts';
import type { Manifest } from '../wire/checkpoint.ts';
import type { Message, MessageOf } from '../wire/messages.ts';
import { readChunk } from './checkpoint-loader.ts';
import { ChunkTransfer, MAX_REQUESTS_PER_PEER } from './chunk-transfer.ts';
import type { Engine } from './engine.ts';
import type { Journal } from './journal.ts';
import type { Switchboard } from './switchboard.ts';

export interface ExchangeParts {
  readonly roster: Roster;
  readonly crypto: Crypto;
  readonly clock: Clock;
  readonly journal: Journal;
  readonly switchboard: Switchboard;
  readonly engine: Engine;
}

/** Moves bulk data between this replica's disk and its peers. A peer that is not keeping up is left to ask again. */
export class DataExchange {
  private readonly parts: ExchangeParts;
  /** By peer and not by link, or reconnecting would get round the limits. */
  private readonly reads: readonly { hasEntries: boolean; chunks: number }[];
  private transfer: ChunkTransfer | undefined;

  constructor(parts: ExchangeParts) {
    this.parts = parts;
    this.reads = parts.roster.everyone.map(() => ({ hasEntries: false, chunks: 0 }));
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
    const { crypto, engine, journal, switchboard } = this.parts;
    const line = switchboard.peer(to);
    const reads = this.reads[to]!;
    if (!line || reads.chunks >= 2 * MAX_REQUESTS_PER_PEER || line.outbox.isCongested) return;
    reads.chunks++;
    readChunk(journal.storage, crypto, hash, (chunk) => {
      reads.chunks--;
      if (chunk instanceof XPaxosError) return;
      this.send(to, { type: 'chunk', hash, chunk });
      if (chunk || !journal.state.checkpoint?.manifest.chunks.includes(hash)) return;
      engine.guard(() => engine.input({ type: 'checkpoint-damaged', blocksLoading: false }));
    });
  }

  /** Ends the transfer under way, and begins another if given one. */
  fetch(manifest: Manifest | undefined): void {
    const { roster, crypto, clock, engine, journal, switchboard } = this.parts;
    const tell = (input: Input): void => clock.defer(() => engine.guard(() => engine.input(input)));
    this.transfer?.cancel();
    this.transfer =
      manifest &&
      new ChunkTransfer(manifest, {
        storage: journal.storage,
        crypto,
        clock,
        deltaMs: roster.cluster.deltaMs,
        windowBytes: roster.cluster.windowBytes,
        peers: () => roster.everyone.filter((peer) => switchboard.peer(peer)),
        request: (peer, hash) => this.send(peer, { type: 'want-chunk', hash }),
        stalled: () => tell({ type: 'transfer-stalled' }),
        finished: (error) => {
          this.transfer = undefined;
          if (error) engine.fail(error);
          else tell({ type: 'fetched', digest: manifest.digest });
        },
      });
    this.advance();
  }

  receiveChunk(from: ReplicaIndex, message: MessageOf<'chunk'>): void {
    this.transfer?.receive(from, message);
  }

  advance(): void {
    this.transfer?.advance();
  }

  private send(to: ReplicaIndex, message: Message): void {
    const { engine, switchboard } = this.parts;
    engine.guard(() => switchboard.send([to], message));
  }
}
