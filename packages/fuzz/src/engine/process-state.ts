import { readdirSync, readFileSync } from 'node:fs';

/** Linux gives times in hundredths of a second, whatever the kernel's own tick. */
const MS_PER_TICK = 10;

export interface ProcessState {
  readonly cpuMs: number;
  /** No thread runs, waits for a core, or waits for the disk. */
  readonly isAsleep: boolean;
}

/** From the third field on: the second is a name, which may hold spaces. */
function fieldsOf(folder: string): string[] {
  const stat = readFileSync(`${folder}/stat`, 'latin1');
  return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
}

/** Undefined if the process, or one of its threads, has just ended. */
export function stateOf(pid: number): ProcessState | undefined {
  try {
    const fields = fieldsOf(`/proc/${pid}`);
    const threads = readdirSync(`/proc/${pid}/task`);
    return {
      cpuMs: (Number(fields[11]) + Number(fields[12])) * MS_PER_TICK,
      isAsleep: threads.every((thread) => fieldsOf(`/proc/${pid}/task/${thread}`)[0] === 'S'),
    };
  } catch (error) {
    if (['ENOENT', 'ESRCH'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}
