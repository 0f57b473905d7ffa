import type { Network } from './network/network.ts';
import type { Topology } from './network/topology.ts';
import type { Sandbox } from './sandbox.ts';

export interface Setup {
  /** The faults that the cluster is sized for. */
  readonly t: number;
  /** Each has its own connections and session. */
  readonly clients: number;
  readonly topology: Topology;
  /** The cap on each site's uplink in the wide-area topology, in Mbit/s. */
  readonly uplink?: number | undefined;
}

export const DEFAULT_SETUP: Setup = { t: 1, clients: 1, topology: 'loopback' };

/** Something to measure. A new one needs a file in `systems/` and a place in `systems/all.ts`. */
export interface System {
  readonly name: string;
  /** Not ours. Ratios are taken over the fastest peer. */
  readonly peer?: true;
  /** The least warm-up that a new cluster needs, if it is slow to compile. */
  readonly warmUpSeconds?: number;
  /** It would change its leader if its servers were stopped between its turns. */
  readonly mustKeepRunning?: boolean | undefined;
  /** It keeps all its writes in the page cache, so its speed depends on how quickly memory can be had. */
  readonly fillsPageCache?: true;
  /** The largest write that it takes, if that is less than ours. */
  readonly maxSize?: number;
  /** The numbers of outstanding writes worth trying. */
  readonly concurrencies: readonly number[];
  /** What is measured, and what an acknowledgement promises; or why it cannot be, and the remedy. */
  describe(setup: Setup): { readonly description: string } | { readonly missing: string };
  /** Starts an empty cluster in `sandbox`, and resolves once it can take writes. */
  start(sandbox: Sandbox, setup: Setup): Promise<Target>;
}

/** A running cluster and its clients. */
export interface Target {
  /**
   * Resolves on the acknowledgement, with the write's position among all the cluster's writes, from 1, if it tells.
   * A `writer` has one write outstanding, and always uses the same client.
   */
  write(payload: Uint8Array, writer: number): Promise<number | undefined>;
  /** The cluster's own count of what it has applied. `bytes` is left out if it does not count payloads. */
  applied(): Promise<Totals>;
  close(): Promise<void> | void;
  /** The sandbox's name for the process that orders the writes, unless the load runs in it. */
  readonly primary?: string | undefined;
  /** Its links, if they are the harness's own. */
  readonly network?: Network;
}

export interface Totals {
  readonly operations: number;
  readonly bytes?: number;
}
