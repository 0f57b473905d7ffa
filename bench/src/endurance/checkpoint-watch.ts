import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

export interface SeenCheckpoint {
  /** The writes acknowledged when its first chunk appeared. */
  readonly operations: number;
  /** Its chunks, of up to 1 MiB each, that the one before it lacked. */
  chunks: number;
}

/**
 * Follows a replica's checkpoints by its chunk folder: new chunks appear when one is being written, and old ones go
 * when it has become stable. So the very first is seen as a part of the second.
 */
export class CheckpointWatch {
  readonly stable: SeenCheckpoint[] = [];
  /** The writes acknowledged when a chunk last appeared. */
  lastWrittenAt: number | undefined;
  private readonly folder: string;
  private names = new Set<string>();
  private open: SeenCheckpoint | undefined;

  constructor(dataDirectory: string) {
    this.folder = join(dataDirectory, 'xpaxos.chunks');
  }

  get isWriting(): boolean {
    return this.open !== undefined;
  }

  look(operations: number): void {
    const listed = existsSync(this.folder) ? readdirSync(this.folder) : [];
    const names = new Set(listed.filter((name) => !name.endsWith('.tmp')));
    const added = [...names].filter((name) => !this.names.has(name)).length;
    const isAnyGone = names.size - added < this.names.size;
    this.names = names;
    if (added > 0) {
      this.lastWrittenAt = operations;
      (this.open ??= { operations, chunks: 0 }).chunks += added;
    }
    if (!isAnyGone || !this.open) return;
    this.stable.push(this.open);
    this.open = undefined;
  }
}
