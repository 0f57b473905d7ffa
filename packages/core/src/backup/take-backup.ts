import { submit } from '../api/calls.ts';
import { BaseHandle, type HandleParts } from '../api/handle.ts';
import type { Reply } from '../client/check-reply.ts';
import type { ClientCore } from '../client/client-core.ts';
import { XPaxosError } from '../errors.ts';
import { encodeNoop } from '../machine/operations.ts';
import type { Hash } from '../ports.ts';
import { listsOf, pageList, type Manifest } from '../wire/checkpoint.ts';
import { decode } from '../wire/codec.ts';
import { parentOf, type Entry } from '../wire/entry.ts';
import { samePoint, type Point } from '../wire/statement.ts';
import { BackupWriter, type Append } from './backup-writer.ts';
import { Sources, type Offer } from './sources.ts';
import { forEach, report, stopIfAborted, type TaskOptions } from './task.ts';

const DEFAULT_TIMEOUT_MS = 30_000;

export interface TakeOptions extends TaskOptions {
  /** How long it may go without progress: 30 seconds by default. */
  readonly timeoutMs?: number;
}

/** No replica gave a part that the chosen checkpoint needs. */
class Unavailable extends Error {}

function positionOf({ checkpoint }: Offer): number {
  return checkpoint?.manifest.position ?? 0;
}

function descendsFrom(point: Point, entries: readonly Entry[]): boolean {
  return entries.every((entry, at) => samePoint(entry, at === 0 ? point : parentOf(entries[at - 1]!)));
}

/** One backup: a stable checkpoint, and the entries from it to a receipt that was signed after it began. */
class Taking {
  private readonly core: ClientCore;
  private readonly writer: BackupWriter;
  private readonly options: TakeOptions;
  private readonly reply: Reply;
  private readonly sources: Sources;
  /** The pages that each list names. */
  private readonly lists = new Map<Hash, readonly Hash[]>();
  /** By replica id: how often its checkpoint could not be had in full. */
  private readonly letDowns = new Map<string, number>();
  /** The highest entry that is not in the file. */
  private lacking: Point;
  private progressedAt: number;

  constructor(core: ClientCore, writer: BackupWriter, reply: Reply, options: TakeOptions) {
    this.core = core;
    this.writer = writer;
    this.reply = reply;
    this.options = options;
    this.sources = new Sources(core, options.signal);
    this.lacking = reply.receipt;
    this.progressedAt = core.options.clock.monotonic();
  }

  /** The receipt stays the same, so entries that were compacted meanwhile are replaced by a later checkpoint. */
  async run(timeoutMs: number): Promise<void> {
    const { core, reply } = this;
    const { clock } = core.options;
    const letDowns = ({ replica }: Offer): number => this.letDowns.get(replica) ?? 0;
    for (;;) {
      const offers = await this.sources.offers();
      const [offer] = offers.sort((a, b) => letDowns(a) - letDowns(b) || positionOf(b) - positionOf(a));
      try {
        if (!offer) throw new Unavailable('a checkpoint');
        const { checkpoint } = offer;
        // These go first, since no replica keeps them for a backup.
        await this.fetchEntries(positionOf(offer));
        if (checkpoint) await this.fetchChunks(checkpoint.manifest);
        const cluster = JSON.stringify(core.options.verifier.roster.file);
        await this.writer.end({ cluster, reply, checkpoint });
        return;
      } catch (error) {
        if (!(error instanceof Unavailable)) throw error;
        if (clock.monotonic() - this.progressedAt >= timeoutMs) {
          const problem = `For ${timeoutMs} ms no replica has given ${error.message} whole, so there is no backup.`;
          throw new XPaxosError('TIMEOUT', `${problem} ${core.router.diagnose()}`, { cause: error });
        }
      }
      if (offer) this.letDowns.set(offer.replica, letDowns(offer) + 1);
      await new Promise<void>((resume) => clock.after(core.options.verifier.roster.cluster.deltaMs, resume));
      stopIfAborted(this.options);
    }
  }

  private async fetchEntries(above: number): Promise<void> {
    const last = this.reply.receipt.position;
    while (this.lacking.position > above) {
      const from = this.lacking;
      const entries = await this.sources.get({ type: 'entries', from, above }, (part) =>
        part.type === 'entries' && part.entries[0] && descendsFrom(from, part.entries)
          ? part.entries
          : undefined,
      );
      if (!entries) throw new Unavailable(`entry ${from.position}`);
      await this.writer.addEntries(entries);
      this.lacking = parentOf(entries.at(-1)!);
      this.progressedAt = this.core.options.clock.monotonic();
      report(this.options, 'fetching entries', last - Math.max(this.lacking.position, above), last - above);
    }
  }

  private async fetchChunks(manifest: Manifest): Promise<void> {
    const { crypto } = this.core.options.verifier;
    const lists = listsOf(manifest);
    for (const list of lists) {
      if (!this.lists.has(list)) this.lists.set(list, decode(pageList, await this.fetchChunk(list), crypto));
    }
    const wanted = [...manifest.chunks, ...lists.flatMap((list) => this.lists.get(list)!)];
    await forEach(this.options, 'fetching chunks', wanted, async (hash) => {
      if (!this.writer.has(hash)) await this.fetchChunk(hash);
    });
  }

  private async fetchChunk(hash: Hash): Promise<Uint8Array> {
    const { verifier, clock } = this.core.options;
    const chunk = await this.sources.get({ type: 'chunk', hash }, (part) =>
      part.type === 'chunk' && verifier.crypto.hash(part.chunk) === hash ? part.chunk : undefined,
    );
    if (!chunk) throw new Unavailable(`the chunk ${hash}`);
    await this.writer.addChunk(hash, chunk);
    this.progressedAt = clock.monotonic();
    return chunk;
  }
}

/** A client that takes backups. */
export class BackupHandle extends BaseHandle {
  readonly #core: ClientCore;

  constructor(parts: HandleParts) {
    super(parts);
    this.#core = parts.source.core;
  }

  async take(append: Append, options: TakeOptions): Promise<void> {
    const core = this.#core;
    const { verifier, signer } = core.options;
    if (verifier.roster.callerOf(signer.publicKey)?.role !== 'admin') {
      throw new XPaxosError(
        'UNAUTHORIZED',
        'A backup holds all of the state. Use an admin key, such as admin.key.',
      );
    }
    const { signal, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
    const reply = await new Promise<Reply>((resolve, reject) =>
      submit(
        core.calls,
        'backup',
        encodeNoop(),
        { signal, timeoutMs },
        (_, __, given) => resolve(given),
        // Whether a no-op was applied makes no difference.
        ({ code, message }) => reject(new XPaxosError<string>(code, message)),
      ),
    );
    await new Taking(core, new BackupWriter(append, verifier.crypto), reply, options).run(timeoutMs);
  }
}
