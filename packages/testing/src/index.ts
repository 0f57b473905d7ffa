export * from '@xpaxos/sim';

export { memoryCluster } from './memory/cluster.ts';
export type { MemoryCluster, MemoryClusterOptions } from './memory/cluster.ts';
export { memoryDisk, type MemoryDisk } from './memory/disk.ts';
export { memoryNetwork, type MemoryNetwork } from './memory/network.ts';

export type { Check, CheckOptions } from './conformance/check.ts';
export { damageChecks, type DamageSubject } from './conformance/damage-checks.ts';
export { storageChecks } from './conformance/storage-checks.ts';
export type { StorageSubject } from './conformance/storage-rig.ts';
export { transportChecks } from './conformance/transport-checks.ts';
export type { TransportSubject } from './conformance/transport-rig.ts';
