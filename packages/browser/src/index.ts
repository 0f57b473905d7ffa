export * from '@xpaxos/core/public';
export { connect, connectLog, generateKey, verifyEvidence, verifyReceipt } from './open.ts';

export type { ConnectOptions, HandleOptions } from './open.ts';
