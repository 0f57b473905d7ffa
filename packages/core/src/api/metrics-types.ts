import type { FaultKind } from '../protocol/docket.ts';

/** The first that applies, in this order. Every one but `ok` counts as a fault. */
export type Condition =
  'unreachable' | 'recovering' | 'diverged' | 'proven' | 'loading' | 'skewed' | 'slow' | 'ok';

/** The fewest further faults that would bring each state about. 0 means that the cluster is in it. */
export interface FaultMargin {
  readonly untilQuorumLoss: number;
  readonly untilAnarchy: number;
}

/** A replica, as the one that reports sees it. */
export interface ReplicaFigures {
  readonly id: string;
  readonly condition: Condition;
  /** Half a round trip plus its slowest disk sync, at worst over the last five seconds. Null without a link. */
  readonly delayMs: number | null;
  /** How far its clock is ahead. */
  readonly clockOffsetMs: number | null;
}

export interface Histogram {
  /** Each counts what took at most `upToMs`, and so includes those before it. */
  readonly buckets: readonly { readonly upToMs: number; readonly count: number }[];
  readonly count: number;
  readonly sumMs: number;
}

export interface ViewChangeRecord {
  /** When the view started, in milliseconds since 1970. */
  readonly time: number;
  readonly epoch: number;
  readonly view: number;
  /** The primary, then the followers. */
  readonly group: readonly string[];
  /** Why this replica left the view before; `peer` if it only followed another. */
  readonly reason: string;
  readonly explanation: string;
}

/** One replica's own figures. Totals count from the start of its process. */
export interface Metrics {
  readonly id: string;
  readonly role: string;
  readonly epoch: number;
  readonly view: number;
  /** Whether it is fit, has caught up, and reaches every member of a view that has started. */
  readonly ready: boolean;
  /** Why it is not ready. */
  readonly problem?: string;
  readonly margin: FaultMargin;
  readonly deltaMs: number;
  readonly skewMs: number;
  /** Itself included. */
  readonly replicas: readonly ReplicaFigures[];
  /** Proven, and not pardoned. */
  readonly faults: readonly { readonly replica: string; readonly kind: FaultKind; readonly view: number }[];
  readonly applied: number;
  /** The one in force there. Null before the log's first call, and during a load. */
  readonly machineVersion: number | null;
  /** The entries that the cluster has and it has not applied, and for how long it has known of the first. */
  readonly lag: { readonly entries: number; readonly ms: number };
  /** The position of its latest stable checkpoint. */
  readonly checkpoint: number;
  readonly totals: {
    readonly entries: number;
    readonly calls: number;
    readonly bytes: number;
    readonly reads: number;
    readonly checkpoints: number;
    /** Entries that could not be read back from its disk. */
    readonly damaged: number;
  };
  readonly syncs: Histogram;
  /** The delay of every probe to any peer. */
  readonly probes: Histogram;
  /** Views that started, by reason. */
  readonly viewChanges: Readonly<Record<string, number>>;
  /** The latest of those, oldest first. */
  readonly recentViews: readonly ViewChangeRecord[];
}

export interface Monitored {
  /** This replica's figures. It writes nothing to the log, but may wait up to half a second for its peers to answer a probe. */
  metrics(): Promise<Metrics>;
}
