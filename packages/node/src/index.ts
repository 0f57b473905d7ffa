export * from '@xpaxos/core/public';
export { generateKey } from './generate-key.ts';
export { connect, connectLog, openLog, openReplica, verifyEvidence, verifyReceipt } from './open.ts';
export { prometheusText } from './metrics/prometheus.ts';

export type { ConnectionOptions, TlsFiles } from '@xpaxos/transport-ws';
export type { ClusterSource, KeySource } from './config-files.ts';
export type { ConnectOptions, HandleOptions, LogOptions, ReplicaOptions } from './open.ts';
