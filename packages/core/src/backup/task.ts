import { aborted } from '../api/waiting.ts';
import { XPaxosError } from '../errors.ts';
import type { Callback, Clock } from '../ports.ts';

/** Chunks in flight, which is what bounds the memory of a long job. */
const WIDTH = 4;

/** How far one step of a long job is. A chunk is a piece of the state or a page of records, of about 1 MiB. */
export interface Progress {
  readonly step:
    | 'fetching entries'
    | 'fetching chunks'
    | 'checking chunks'
    | 'loading the checkpoint'
    | 'replaying entries'
    | 'writing chunks';
  readonly done: number;
  readonly total: number;
}

export interface TaskOptions {
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

export interface Task extends TaskOptions {
  readonly clock: Clock;
}

export function stopIfAborted({ signal }: TaskOptions): void {
  if (signal?.aborted) throw aborted(signal);
}

export function report(task: TaskOptions, step: Progress['step'], done: number, total: number): void {
  stopIfAborted(task);
  task.onProgress?.({ step, done, total });
}

export function settled<T>(begin: (done: Callback<T>) => void): Promise<T> {
  return new Promise((resolve, reject) =>
    begin((result) => (result instanceof XPaxosError ? reject(result) : resolve(result))),
  );
}

/** Works on a few items at once. It fails only when nothing is under way any more. */
export async function forEach<Item>(
  task: TaskOptions,
  step: Progress['step'],
  items: readonly Item[],
  work: (item: Item) => Promise<unknown>,
): Promise<void> {
  let [begun, done] = [0, 0];
  const failures: unknown[] = [];
  const worker = async (): Promise<void> => {
    try {
      while (begun < items.length && failures.length === 0) {
        await work(items[begun++]!);
        report(task, step, ++done, items.length);
      }
    } catch (error) {
      failures.push(error);
    }
  };
  await Promise.all(Array.from({ length: WIDTH }, worker));
  if (failures.length > 0) throw failures[0];
}
