import type { Sandbox } from './sandbox.ts';

/** Something to measure. A new one needs a file in `systems/` and a place in the list in `main.ts`. */
export interface System {
  readonly name: string;
  /** Not ours. Ratios are taken over the fastest peer. */
  readonly peer?: true;
  /** The least warm-up that a new cluster needs, if it is slow to compile. */
  readonly warmUpSeconds?: number;
  /** The largest write that it takes, if that is less than ours. */
  readonly maxSize?: number;
  /** The numbers of outstanding writes worth trying. */
  readonly concurrencies: readonly number[];
  /** What is measured, and what an acknowledgement promises; or how to get it, if it is not installed. */
  describe(): { readonly description: string } | { readonly missing: string };
  /** Starts an empty cluster in `sandbox`, and resolves once it can take writes. */
  start(sandbox: Sandbox): Promise<Target>;
}

/** A running cluster and one connection to it. */
export interface Target {
  /** Resolves on the acknowledgement, with the write's position among all the cluster's writes, from 1, if it tells. */
  write(payload: Uint8Array): Promise<number | undefined>;
  /** The cluster's own count of what it has applied. `bytes` is left out if it does not count payloads. */
  applied(): Promise<Totals>;
  close(): Promise<void> | void;
}

export interface Totals {
  readonly operations: number;
  readonly bytes?: number;
}
