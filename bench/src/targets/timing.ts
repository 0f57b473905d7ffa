// A page runs these too, so they import nothing.

export type Work = () => Promise<unknown>;

/** Keeps `concurrency` calls outstanding for `ms`, and counts until the last of them has ended. */
export async function perSecond(work: Work, concurrency: number, ms: number): Promise<number> {
  const start = performance.now();
  let count = 0;
  const keepWorking = async (): Promise<void> => {
    for (; performance.now() < start + ms; count++) await work();
  };
  await Promise.all(Array.from({ length: concurrency }, keepWorking));
  return (count * 1000) / (performance.now() - start);
}

export async function timeOf(work: Work): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median time of calls made one after another for `ms`. */
export async function loneMs(work: Work, ms: number): Promise<number> {
  const times: number[] = [];
  await perSecond(async () => times.push(await timeOf(work)), 1, ms);
  return times.sort((a, b) => a - b)[times.length >> 1]!;
}

/** Takes each measurement in turn, `repeats` times over, so that a slow spell of the machine falls on them all. */
export async function inTurn<Name extends string, Result>(
  repeats: number,
  measurements: Record<Name, () => Promise<Result>>,
): Promise<Record<Name, Result[]>> {
  const results: Partial<Record<Name, Result[]>> = {};
  for (let repeat = 0; repeat < repeats; repeat++) {
    for (const name of Object.keys(measurements) as Name[])
      (results[name] ??= []).push(await measurements[name]());
  }
  return results as Record<Name, Result[]>;
}

export async function repeated<Result>(repeats: number, measure: () => Promise<Result>): Promise<Result[]> {
  return (await inTurn(repeats, { measure })).measure;
}
