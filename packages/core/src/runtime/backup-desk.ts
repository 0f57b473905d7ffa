import type { Hash } from '../ports.ts';
import type { Manifest } from '../wire/checkpoint.ts';
import type { BackupPart, BackupWant, MessageOf } from '../wire/messages.ts';
import type { ChunkStore } from './chunk-store.ts';
import type { Journal } from './journal.ts';
import type { PageStore } from './page-store.ts';
import type { Requester } from './reply-desk.ts';

/** Well above what one backup asks for at once. */
const MAX_READS = 32;
const MAX_SERVED_WEIGHT = 2 * 2 ** 20;

export interface BackupDeskParts {
  readonly journal: Journal;
  readonly chunks: ChunkStore;
  readonly pages: PageStore;
}

/** Gives an admin the parts of a backup. */
export class BackupDesk {
  private readonly parts: BackupDeskParts;
  /** Kept on disk until the link ends, or a slow backup would chase newer checkpoints forever. */
  private readonly held = new Map<Requester, Manifest>();
  private reads = 0;

  constructor(parts: BackupDeskParts) {
    this.parts = parts;
    parts.chunks.held = (): Manifest[] => [...this.held.values()];
  }

  serve(requester: Requester, { id, want }: MessageOf<'want-backup'>, windowBytes: number): void {
    const give = (part: BackupPart | undefined): void => requester.reply({ type: 'backup-part', id, part });
    if (want.type === 'checkpoint') return give(this.hold(requester));
    if (this.reads >= MAX_READS) return give(undefined);
    this.reads++;
    const done = (part: BackupPart | undefined): void => {
      this.reads--;
      give(part);
    };
    if (want.type === 'chunk') this.readChunk(want.hash, done);
    else this.readEntries(want, Math.min(MAX_SERVED_WEIGHT, windowBytes), done);
  }

  forget(requester: Requester): void {
    this.held.delete(requester);
  }

  private hold(requester: Requester): BackupPart {
    const { checkpoint } = this.parts.journal.state;
    if (checkpoint) this.held.set(requester, checkpoint.manifest);
    return { type: 'checkpoint', checkpoint };
  }

  private readChunk(hash: Hash, done: (part: BackupPart | undefined) => void): void {
    const { chunks, pages } = this.parts;
    const wasSound = chunks.isSound(hash);
    chunks.get(hash, (chunk) => {
      done(chunk instanceof Uint8Array ? { type: 'chunk', chunk } : undefined);
      if (!chunk && wasSound) pages.onDamage(hash);
    });
  }

  private readEntries(
    { from, above }: Extract<BackupWant, { type: 'entries' }>,
    maxWeight: number,
    done: (part: BackupPart) => void,
  ): void {
    const { cache, state } = this.parts.journal;
    cache.load(state.log.descend(from, above, maxWeight), (entries) => done({ type: 'entries', entries }));
  }
}
