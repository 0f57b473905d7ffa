import type { ClusterStatus, Fault, ViewEvent } from '@xpaxos/core';
import type { Chains } from '../load/machine.ts';
import type { LieName } from './lies.ts';

/** The exit code of a process whose key has left the cluster. */
export const REMOVED = 6;

export interface Setup {
  readonly cluster: string;
  readonly key: string;
  readonly data: string;
}

/** From the conductor to a replica's process. */
export type Order =
  | { readonly type: 'skew'; readonly ms: number }
  | { readonly type: 'lie'; readonly lie: LieName; readonly seed: number }
  | { readonly type: 'examine' };

/** The cluster as one replica sees it and its own state, or why it could not catch up. */
export type Finding =
  { readonly status: ClusterStatus; readonly chains: Chains } | { readonly problem: string };

/** From a replica's process to the conductor. */
export type News =
  | { readonly type: 'listening' }
  | { readonly type: 'finding'; readonly finding: Finding }
  | { readonly type: 'view'; readonly event: ViewEvent }
  | { readonly type: 'fault'; readonly fault: Fault }
  | { readonly type: 'count'; readonly what: string };
