import { statfsSync } from 'node:fs';
import { arch, availableParallelism, cpus, release, totalmem, type } from 'node:os';

/** Linux's `f_type` for tmpfs. */
const TMPFS = 0x01021994;

export interface Hardware {
  readonly cpu: string;
  readonly cores: number;
  readonly memoryGiB: number;
  readonly os: string;
  readonly node: string;
  /** If so, syncing costs nothing and the figures say little about a real disk. */
  readonly dataInMemory: boolean;
}

export function describeHardware(dataDirectory: string): Hardware {
  return {
    cpu: cpus()[0]?.model.trim() ?? 'unknown CPU',
    cores: availableParallelism(),
    memoryGiB: Math.round(totalmem() / 2 ** 30),
    os: `${type()} ${release()} ${arch()}`,
    node: process.version,
    dataInMemory: statfsSync(dataDirectory).type === TMPFS,
  };
}
