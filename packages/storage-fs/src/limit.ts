export type Limit = <T>(job: () => Promise<T>) => Promise<T>;

/** Runs at most `slots` jobs at once, in the order given. No job starts before its call has returned. */
export function limit(slots: number): Limit {
  const waiting: (() => void)[] = [];
  let free = slots;
  return async (job) => {
    await (free-- > 0 ? undefined : new Promise<void>((start) => waiting.push(start)));
    try {
      return await job();
    } finally {
      free++;
      waiting.shift()?.();
    }
  };
}

/**
 * Chunks and deletions get two of Node's four pool threads, which leaves one to appends and one to reads.
 * The pool belongs to the process, so all storages share this. A job makes one call at a time, and never
 * waits for another job that has yet to start.
 */
export const inBackground = limit(2);

const oneDeletionAtATime = limit(1);

/**
 * Deletes files on one background thread, and keeps it to the end: were it to queue again for each file, a
 * steady flow of puts would outrun it and fill the disk.
 */
export const deleting: Limit = (job) => oneDeletionAtATime(() => inBackground(job));
