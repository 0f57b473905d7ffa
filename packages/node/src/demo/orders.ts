import type { ClusterFile, KeyFile } from '@xpaxos/core';

/** The first thing that a replica of the demo is told. It answers once it listens. */
export interface Opening {
  readonly cluster: ClusterFile;
  readonly key: KeyFile;
  readonly data: string;
}

export type Order = 'partition' | 'mend' | 'corrupt';
