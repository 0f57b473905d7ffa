import { getHeapStatistics, setFlagsFromString } from 'node:v8';

const HEADROOM_BYTES = 56 * 2 ** 20;
const LEAST_PERCENT = 50;
const REVIEW_MS = 2000;

/**
 * V8 counts passing buffers against a limit that follows the live heap. A replica's heap is small, so under load
 * it would run a full collection every few megabytes. Only `serve` does this, since it has the process to itself.
 */
export function keepHeapHeadroom(): void {
  const review = (): void => {
    const percent = Math.round((100 * HEADROOM_BYTES) / getHeapStatistics().used_heap_size);
    setFlagsFromString(`--heap-growing-percent=${Math.max(percent, LEAST_PERCENT)}`);
  };
  review();
  setInterval(review, REVIEW_MS).unref();
}
