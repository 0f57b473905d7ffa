import { XPaxosError, type ChunkPart, type Extent, type Storage } from '@xpaxos/core';
import type { Process } from './process.ts';
import type { Scheduler } from './scheduler.ts';

const FAILED_SYNC = new XPaxosError('STORAGE_FAILED', 'The simulated disk failed a sync.');
const DROPPED = new XPaxosError('INTERNAL', 'A record was read after it was dropped.');

/** A disk that outlives the processes which use it. A write is durable only once it has completed. */
export class Disk {
  /** Every record ever appended, by offset. Those below `first` are dropped, and kept only for `rollBack`. */
  records: Uint8Array[] = [];
  chunks = new Map<string, Uint8Array>();
  /** The offsets of records that fail their checksums. */
  readonly damaged = new Set<number>();
  hasSetAside = false;
  /** Whether a fault has damaged pages on it. */
  hasRotted = false;
  /** How long the next sync or read takes. */
  latency: () => number;
  /** The next write fails, as on an I/O error. */
  failsNext = false;
  /** True while a program is being handed what it read. */
  isHandingOver = false;
  /** How often parts of chunks were read, which only the index of ids does. */
  partReads = 0;
  /** Told of each call that changes the disk, when it begins and when it has taken effect. */
  onWrite: ((call: keyof Storage) => void) | undefined;
  private readonly scheduler: Scheduler;
  /** Each compaction: how many records there were, and the first that it kept. */
  private drops: { readonly length: number; readonly first: number }[] = [];
  private writing: Uint8Array[] | undefined;
  private stalled: (() => void)[] | undefined;
  private readonly recentPuts = new Set<Set<string>>();

  constructor(scheduler: Scheduler, latency: () => number) {
    this.scheduler = scheduler;
    this.latency = latency;
  }

  get isWriting(): boolean {
    return this.writing !== undefined;
  }

  get first(): number {
    return this.drops.findLast(({ length }) => length <= this.records.length)?.first ?? 0;
  }

  get isCorrupt(): boolean {
    return [...this.damaged].some((offset) => offset >= this.first);
  }

  replay(each: (record: Uint8Array, extent: Extent) => void): void {
    for (let offset = this.first; offset < this.records.length; offset++) {
      each(this.records[offset]!, { offset, length: this.records[offset]!.length });
    }
  }

  /** Puts back the log as it was when it had `length` records. The chunks stay as they are. */
  rollBack(length: number): void {
    this.records = this.records.slice(0, length);
    this.drops = this.drops.filter((drop) => drop.length <= length);
    for (const offset of this.damaged) if (offset >= length) this.damaged.delete(offset);
  }

  wipe(): void {
    this.rollBack(0);
    this.chunks.clear();
    this.hasSetAside = false;
  }

  setAside(): void {
    this.rollBack(0);
    this.hasSetAside = true;
  }

  copyFrom(other: Disk): void {
    this.wipe();
    this.records = [...other.records];
    this.drops = [...other.drops];
    this.chunks = new Map(other.chunks);
    this.hasSetAside = other.hasSetAside;
  }

  /** The append under way, if any, either reaches the disk whole or is lost. */
  interrupt(keepsWrite: boolean): void {
    if (this.writing && keepsWrite) this.records.push(...this.writing);
    this.writing = undefined;
  }

  hang(): void {
    this.stalled ??= [];
  }

  unhang(): void {
    const stalled = this.stalled ?? [];
    this.stalled = undefined;
    for (const action of stalled) this.complete(action);
  }

  storageFor(process: Process): Storage {
    /** The change is made only if the process lives until the call completes. */
    const write = <T>(
      call: keyof Storage,
      change: () => T,
      done: (result: T | XPaxosError) => void,
    ): void => {
      this.complete(() => {
        if (!process.isAlive) return;
        const result = this.failsNext ? FAILED_SYNC : change();
        this.failsNext = false;
        this.onWrite?.(call);
        process.deliver(() => done(result));
      });
      this.onWrite?.(call);
    };
    return {
      name: 'the simulated disk',
      open: () => Promise.reject(new Error('The simulator replays a disk itself.')),
      setAside: () => Promise.reject(new Error('The simulator sets a log aside itself.')),
      close: () => Promise.resolve(),
      discardSetAside: (done) => write('discardSetAside', () => void (this.hasSetAside = false), done),
      append: (parts, done) => {
        const records = (this.writing = parts.map((record) => Buffer.concat(record)));
        write('append', () => this.appended(records), done);
      },
      read: (extents, done) => this.read(process, extents, done),
      dropBefore: (first, done) =>
        write(
          'dropBefore',
          () => void this.drops.push({ length: this.records.length, first: Math.max(first, this.first) }),
          done,
        ),
      putChunk: (hash, chunk, done) => write('putChunk', () => this.put(hash, chunk), done),
      getChunk: (hash, done) => this.complete(() => process.deliver(() => done(this.chunks.get(hash)))),
      getChunkParts: (parts, done) => {
        this.partReads++;
        this.complete(() => process.deliver(() => done(parts.map((part) => this.partOf(part)))));
      },
      keepChunks: (hashes, done) => {
        const kept = new Set(hashes);
        this.recentPuts.add(kept);
        write('keepChunks', () => this.keepOnly(kept), done);
      },
    };
  }

  private appended(records: readonly Uint8Array[]): Extent[] {
    const first = this.records.length;
    this.interrupt(true);
    return records.map(({ length }, index) => ({ offset: first + index, length }));
  }

  private read(process: Process, extents: readonly Extent[], done: Parameters<Storage['read']>[1]): void {
    if (extents.some(({ offset }) => offset < this.first)) throw DROPPED;
    const records = extents.map(({ offset }) =>
      this.damaged.has(offset) ? undefined : this.records[offset],
    );
    const handOver = (): void => {
      this.isHandingOver = true;
      done(records);
      this.isHandingOver = false;
    };
    this.complete(() => process.deliver(handOver));
  }

  private put(hash: string, chunk: Uint8Array): undefined {
    this.chunks.set(hash, new Uint8Array(chunk));
    for (const kept of this.recentPuts) kept.add(hash);
  }

  private partOf({ hash, offset, length }: ChunkPart): Uint8Array | undefined {
    const part = this.chunks.get(hash)?.subarray(offset, offset + length);
    return part?.length === length ? part : undefined;
  }

  private keepOnly(kept: Set<string>): undefined {
    this.recentPuts.delete(kept);
    for (const hash of this.chunks.keys()) if (!kept.has(hash)) this.chunks.delete(hash);
  }

  private complete(action: () => void): void {
    this.scheduler.after(this.latency(), () => (this.stalled ? this.stalled.push(action) : action()));
  }
}
