import { XPaxosError, type Extent, type Storage } from '@xpaxos/core';
import type { Process } from './process.ts';
import type { Scheduler } from './scheduler.ts';

interface Write {
  readonly records: Uint8Array[];
  readonly finish: () => void;
}

/** A disk that outlives the processes which use it. An append is durable only once it has completed. */
export class Disk {
  records: Uint8Array[] = [];
  /** How long the next sync or read takes. */
  latency: () => number;
  /** The next append fails, as on an I/O error. */
  failsNext = false;
  /** True while a program is being handed what it read. */
  isHandingOver = false;
  private readonly scheduler: Scheduler;
  private writing: Write | undefined;
  private stalled: (() => void)[] | undefined;

  constructor(scheduler: Scheduler, latency: () => number) {
    this.scheduler = scheduler;
    this.latency = latency;
  }

  get isWriting(): boolean {
    return this.writing !== undefined;
  }

  replay(each: (record: Uint8Array, extent: Extent) => void): void {
    this.records.forEach((record, offset) => each(record, { offset, length: record.length }));
  }

  /** The append under way, if any, either reaches the disk whole or is lost. */
  interrupt(keepsWrite: boolean): void {
    if (this.writing && keepsWrite) this.records.push(...this.writing.records);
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
    return {
      name: 'the simulated disk',
      open: (each) => {
        this.replay(each);
        return Promise.resolve();
      },
      close: () => Promise.resolve(),
      read: (extents, done) => {
        const records = extents.map(({ offset }) => this.records[offset]!);
        const handOver = (): void => {
          this.isHandingOver = true;
          done(records);
          this.isHandingOver = false;
        };
        this.complete(() => process.deliver(handOver));
      },
      append: (parts, done) => {
        const records = parts.map((record) => Buffer.concat(record));
        const finish = (): void => {
          if (this.writing !== write) return;
          const first = this.records.length;
          const result = this.failsNext
            ? new XPaxosError('STORAGE_FAILED', 'The simulated disk failed a sync.')
            : records.map(({ length }, index) => ({ offset: first + index, length }));
          this.interrupt(!this.failsNext);
          this.failsNext = false;
          process.deliver(() => done(result));
        };
        const write = (this.writing = { records, finish });
        this.complete(finish);
      },
    };
  }

  private complete(action: () => void): void {
    this.scheduler.after(this.latency(), () => (this.stalled ? this.stalled.push(action) : action()));
  }
}
