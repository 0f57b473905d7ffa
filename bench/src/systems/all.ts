import type { System } from '../system.ts';
import { paxos, pbft, zyzzyva } from './baselines.ts';
import { etcd } from './etcd.ts';
import { floor } from './floor/floor.ts';
import { nats } from './nats.ts';
import { xpaxos, xpaxosEmbedded, xpaxosLog, xpaxosTls } from './xpaxos.ts';
import { zookeeper } from './zookeeper.ts';

/** They share a runtime and a machine, so that only the protocol differs. */
export const PROTOCOLS: readonly System[] = [paxos, xpaxos, pbft, zyzzyva];

export const HEADLINE: readonly System[] = [xpaxosLog, ...PROTOCOLS, etcd, nats, zookeeper, floor];

export const SYSTEMS: readonly System[] = [...HEADLINE, xpaxosTls, xpaxosEmbedded];
