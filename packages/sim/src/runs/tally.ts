import { RARE_PATHS, type RarePath } from './rare-paths.ts';
import type { SeedResult } from './seed.ts';

function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;
}

/** The results of many seeds. */
export class Tally {
  readonly failures: SeedResult[] = [];
  /** How many seeds reached each path, those that none reached included. */
  readonly paths = new Map<RarePath, number>(RARE_PATHS.map((path) => [path, 0]));
  /** How many seeds there were of each mode and size. */
  readonly kinds = new Map<string, number>();
  private readonly operations: number[] = [];
  private readonly readsRoundLog: number[] = [];
  private readonly viewChanges: number[] = [];

  get seeds(): number {
    return this.operations.length;
  }

  get medianOperations(): number {
    return median(this.operations);
  }

  get medianReadsRoundLog(): number {
    return median(this.readsRoundLog);
  }

  get medianViewChanges(): number {
    return median(this.viewChanges);
  }

  get unreached(): RarePath[] {
    return RARE_PATHS.filter((path) => this.paths.get(path) === 0);
  }

  add(result: SeedResult): void {
    const kind = `${result.mode}, n = ${result.replicas}`;
    this.kinds.set(kind, (this.kinds.get(kind) ?? 0) + 1);
    this.operations.push(result.operations);
    this.readsRoundLog.push(result.readsRoundLog);
    this.viewChanges.push(result.viewChanges);
    for (const path of result.paths) this.paths.set(path, (this.paths.get(path) ?? 0) + 1);
    if (result.failure !== undefined) this.failures.push(result);
  }
}
