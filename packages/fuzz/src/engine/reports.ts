/** What the supervisor asks of its child. */
export interface Job {
  readonly target: string;
  readonly seed: number;
  readonly minutes: number;
  readonly scratch: string;
  /** A saved input, to run in place of mutations. */
  readonly replay: string | undefined;
  readonly slowCpuMs: number;
}

export interface Tally {
  tried: number;
  pastFirstCheck: number;
  outcomes: number;
  slowest: { readonly cpuMs: number; readonly bytes: number; readonly label: string };
  largestGrowthBytes: number;
  peakRssBytes: number;
}

export interface Finding {
  readonly kind: 'crash' | 'hang' | 'allocation';
  readonly detail: string;
  readonly input: Buffer;
}

/** One line of the child's output. Inputs are in base64. */
export type Report =
  { readonly tally: Tally } | { readonly finding: Omit<Finding, 'input'>; readonly input: string };

export function emptyTally(): Tally {
  const slowest = { cpuMs: 0, bytes: 0, label: 'none' };
  return { tried: 0, pastFirstCheck: 0, outcomes: 0, slowest, largestGrowthBytes: 0, peakRssBytes: 0 };
}

/** Running into the memory cap shows as an error, or as the end of the process. */
export function kindOfFailure(text: string): Finding['kind'] {
  return /out of memory|allocation failed|bad_alloc/i.test(text) ? 'allocation' : 'crash';
}
