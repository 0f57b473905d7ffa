export * from '@xpaxos/core/public';
export { generateKey } from './generate-key.ts';
export { backup } from './backup/backup.ts';
export { restore } from './backup/restore.ts';
export { verifyCopy } from './backup/verify.ts';
export { connect, connectLog, openLog, openReplica, verifyEvidence, verifyReceipt } from './open.ts';
export { prometheusText } from './metrics/prometheus.ts';

export type { ConnectionOptions, TlsFiles } from '@xpaxos/transport-ws';
export type { Progress } from '@xpaxos/core/backup';
export type * from './backup/types.ts';
export type { ClusterSource, KeySource } from './config-files.ts';
export type { ConnectOptions, HandleOptions, LogOptions, ReplicaOptions } from './open.ts';
