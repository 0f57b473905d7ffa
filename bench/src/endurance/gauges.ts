import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { MIB } from './workloads.ts';

const BLOCK_BYTES = 512;

/** The highest resident memory of a process so far, or the present one. It needs Linux. */
export function memoryMiB(pid: number, which: 'peak' | 'now'): number {
  const field = which === 'peak' ? /^VmHWM:\s*(\d+)/m : /^VmRSS:\s*(\d+)/m;
  return Number(field.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
}

/** The time that the threads of a process have spent on a core. It needs Linux. */
export function cpuMs(pid: number): number {
  const nanoseconds = readdirSync(`/proc/${pid}/task`).map((thread) =>
    parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8')),
  );
  return nanoseconds.reduce((sum, each) => sum + each, 0) / 1e6;
}

/** By allocated blocks, since segments are sparse. */
export function diskMiB(directory: string): number {
  const blocks = readdirSync(directory, { recursive: true, encoding: 'utf8' })
    .map((name) => statSync(join(directory, name), { throwIfNoEntry: false })?.blocks ?? 0)
    .reduce((sum, count) => sum + count, 0);
  return (blocks * BLOCK_BYTES) / MIB;
}
