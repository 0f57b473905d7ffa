import { GCProfiler, getHeapStatistics } from 'node:v8';

export interface Cost {
  readonly cpuMs: number;
  /** How far the heap and buffers together rose above where they began. */
  readonly growthBytes: number;
}

function bytesInUse(): number {
  const { used_heap_size, external_memory } = getHeapStatistics();
  return used_heap_size + external_memory;
}

/** Returns the function that ends the measurement. */
export function startMeasuring(): () => Cost {
  // Memory that is collected before the end shows only at the collections.
  const profiler = new GCProfiler();
  profiler.start();
  let lowest = bytesInUse();
  const cpu = process.cpuUsage();
  return () => {
    const { user, system } = process.cpuUsage(cpu);
    const atEnd = bytesInUse();
    const samples = profiler
      .stop()
      .statistics.flatMap(({ beforeGC, afterGC }) => [beforeGC.heapStatistics, afterGC.heapStatistics])
      .map(({ usedHeapSize, externalMemory }) => usedHeapSize + externalMemory);
    let growthBytes = 0;
    for (const sample of [...samples, atEnd]) {
      lowest = Math.min(lowest, sample);
      growthBytes = Math.max(growthBytes, sample - lowest);
    }
    return { cpuMs: (user + system) / 1000, growthBytes };
  };
}
