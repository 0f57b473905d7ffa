import { once } from 'node:events';
import { parentPort, Worker, workerData } from 'node:worker_threads';
import { runSeed, type SeedOptions, type SeedResult } from './seed.ts';

const SEEDS_PER_BATCH = 20;
/** Nearly all that a seed allocates dies with it, so a large nursery saves copying it. */
const YOUNG_GENERATION_MB = 192;

export interface Campaign {
  readonly from: number;
  readonly seeds: number;
  readonly jobs: number;
  readonly options: Omit<SeedOptions, 'trace'>;
}

/** The worker's side: runs each batch of seeds that it is sent. */
export function serveSeeds(): void {
  parentPort!.on('message', (seeds: number[]) =>
    parentPort!.postMessage(seeds.map((seed) => runSeed(seed, workerData as SeedOptions))),
  );
}

/** Spreads seeds over threads that run `program`, which must call `serveSeeds`. `onResult` says whether to go on. */
export async function runCampaign(
  program: URL,
  { from, seeds, jobs, options }: Campaign,
  onResult: (result: SeedResult) => boolean,
): Promise<void> {
  let next = from;
  let end = from + seeds;
  const work = async (): Promise<void> => {
    const resourceLimits = { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB };
    const worker = new Worker(program, { workerData: options, resourceLimits });
    while (next < end) {
      worker.postMessage(Array.from({ length: Math.min(SEEDS_PER_BATCH, end - next) }, () => next++));
      const [results] = (await once(worker, 'message')) as [SeedResult[]];
      for (const result of results) if (!onResult(result)) end = next;
    }
    await worker.terminate();
  };
  await Promise.all(Array.from({ length: Math.min(jobs, Math.ceil(seeds / SEEDS_PER_BATCH)) }, work));
}
