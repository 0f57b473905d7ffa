// What the server tells the page. Any text in it may come from a replica that lies.

export type Tone = 'good' | 'warn' | 'bad' | 'plain';

export type Sabotage = 'crash' | 'partition' | 'corrupt';

export interface ReplicaCard {
  readonly id: string;
  readonly address: string;
  readonly role: string;
  readonly tone: Tone;
  readonly note: string;
  /** Null if it does not answer. */
  readonly figures: {
    readonly applied: number;
    readonly lag: number;
    readonly syncMs: number;
    readonly checkpoint: number;
  } | null;
}

export interface LinkLine {
  readonly ends: readonly [string, string];
  readonly state: 'ok' | 'slow' | 'down' | 'unknown';
  readonly delayMs: number | null;
}

export interface Happening {
  /** The same for as long as it is listed. */
  readonly key: string;
  readonly time: number;
  readonly tone: Tone;
  readonly title: string;
  readonly details: readonly string[];
  /** Where to download the proof. */
  readonly evidence?: string;
}

export interface Overview {
  readonly cluster: string;
  readonly epoch: number;
  readonly view: number | null;
  readonly deltaMs: number;
  readonly verdict: { readonly tone: Tone; readonly headline: string; readonly detail: string };
  /** `full` is the margin of a cluster that has no fault. */
  readonly margin: {
    readonly untilQuorumLoss: number;
    readonly untilAnarchy: number;
    readonly full: number;
  } | null;
  readonly replicas: readonly ReplicaCard[];
  readonly links: readonly LinkLine[];
}

export interface DashboardState extends Overview {
  /** Calls a second over the last minute, oldest first; null from before the dashboard began. */
  readonly throughput: readonly (number | null)[];
  /** Newest first. */
  readonly happenings: readonly Happening[];
  /** Only in the demo: what has been done to each replica. */
  readonly sabotage?: Readonly<Record<string, Sabotage | 'busy'>>;
}
