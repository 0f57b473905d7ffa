import { DEFAULT_SETTINGS, MAX_REPLICAS, XPaxosError } from '@xpaxos/core';
import type { Cluster, Crypto, Optional, PublicKey, ReplicaConfig, Settings, Signer } from '@xpaxos/core';
import { XPAXOS, type Roster, type Stack } from '@xpaxos/core/internal';
import { nativeCrypto } from '@xpaxos/crypto';
import { Network } from './network.ts';
import { Random } from './random.ts';
import { Scheduler } from './scheduler.ts';
import { standInCrypto } from './stand-in-crypto.ts';

export interface WorldOptions extends Optional<Settings> {
  /** 1 by default. */
  readonly seed?: number | undefined;
  /** 3 by default. */
  readonly replicas?: number | undefined;
  /** Real Ed25519 is far slower than the stand-in, which is the default. */
  readonly signatures?: 'stand-in' | 'ed25519' | undefined;
  /** Receives a line for each thing that happens. */
  readonly trace?: ((line: string) => void) | undefined;
}

const CLIENT_KEYS = 4;

/** The time, network, keys and cluster file that the parts of one run share. */
export class World {
  readonly stack: Stack;
  readonly random: Random;
  readonly scheduler = new Scheduler();
  readonly network: Network;
  readonly crypto: Crypto;
  /** The file that founded the cluster. */
  readonly cluster: Cluster;
  /** Of the latest epoch that any replica has entered. */
  roster: Roster;
  readonly clientKeys: readonly Signer[];
  readonly adminKey: Signer;
  /** Undefined unless the run is traced, so that `world.trace?.(…)` costs nothing otherwise. */
  readonly trace: ((who: string, what: string) => void) | undefined;
  private readonly keys = new Map<PublicKey, Signer>();
  private named = 0;

  constructor(
    { seed = 1, replicas = 3, signatures = 'stand-in', trace, ...settings }: WorldOptions,
    stack: Stack = XPAXOS,
  ) {
    const isEven = replicas % 2 === 0 && stack === XPAXOS;
    if (!Number.isInteger(replicas) || replicas < 1 || isEven || replicas > MAX_REPLICAS) {
      throw new XPaxosError('BAD_CONFIG', `"replicas" must be an odd number from 1 to ${MAX_REPLICAS}.`);
    }
    this.stack = stack;
    const random = (this.random = new Random(seed));
    const entropy = random.fork();
    this.crypto = {
      ...(signatures === 'ed25519' ? nativeCrypto : standInCrypto),
      random: (bytes) => entropy.hex(bytes),
    };
    const founders = Array.from({ length: replicas }, () => this.newReplica());
    this.clientKeys = Array.from({ length: CLIENT_KEYS }, () => this.newKey());
    this.adminKey = this.newKey();
    this.cluster = {
      version: 1,
      id: entropy.hex(16),
      replicas: founders,
      clients: [
        ...this.clientKeys.map(({ publicKey }, index) => ({
          id: `k${index}`,
          role: 'client' as const,
          publicKey,
        })),
        { id: 'admin', role: 'admin', publicKey: this.adminKey.publicKey },
      ],
      ...DEFAULT_SETTINGS,
      ...Object.fromEntries(Object.entries<unknown>(settings).filter(([, value]) => value !== undefined)),
    };
    this.roster = stack.verifier(this.cluster, this.crypto, this.adminKey.publicKey).roster;
    const jitter = random.fork();
    this.network = new Network(this.scheduler, () => this.delta * jitter.between(0.01, 0.03));
    this.trace =
      trace &&
      ((who, what) => trace(`${this.scheduler.now.toFixed(1).padStart(9)} ${who.padEnd(4)} ${what}`));
  }

  /** By index in the latest epoch. */
  get replicaKeys(): Signer[] {
    return this.roster.cluster.replicas.map(({ publicKey }) => this.keys.get(publicKey)!);
  }

  newKey(): Signer {
    const signer = this.crypto.signer(this.crypto.random(32));
    this.keys.set(signer.publicKey, signer);
    return signer;
  }

  newReplica(id = `r${this.named++}`): ReplicaConfig {
    return { id, address: `${id}:1`, publicKey: this.newKey().publicKey };
  }

  get delta(): number {
    return this.cluster.deltaMs;
  }
}
