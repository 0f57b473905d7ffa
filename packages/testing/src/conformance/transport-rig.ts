import type { Cluster, Link, Signer, Transport, TransportOptions } from '@xpaxos/core';
import { nativeCrypto } from '@xpaxos/crypto';
import { newCluster, type NewCluster } from '@xpaxos/node/new-cluster';
import { demand, type Referee } from './check.ts';
import { TransportProbe } from './transport-probe.ts';

/** A network on which nothing runs yet. */
export interface TransportSubject {
  /** Three `host:port` addresses that replicas can listen on. */
  readonly addresses: readonly string[];
  /** A new adapter, not yet started. */
  transport(): Transport;
}

export const MAX_FRAME_BYTES = 2 ** 20;

export interface End {
  readonly probe: TransportProbe;
  readonly link: Link;
}

type Overrides = Partial<Pick<TransportOptions, 'cluster' | 'signer'>>;

/** Starts the members of one cluster of three. */
export class TransportRig {
  readonly cluster: Cluster;
  readonly referee: Referee;
  readonly #subject: TransportSubject;
  readonly #keys: NewCluster['keys'];

  constructor(subject: TransportSubject, referee: Referee) {
    demand(subject.addresses.length === 3, 'the subject must give three addresses');
    const { cluster, keys } = newCluster(subject.addresses);
    this.cluster = cluster;
    this.referee = referee;
    this.#subject = subject;
    this.#keys = keys;
  }

  signer(id: string): Signer {
    return nativeCrypto.signer(this.#keys.get(id)!.secretKey);
  }

  replica(index: number, overrides: Overrides = {}): Promise<TransportProbe> {
    return this.#start(index, { signer: this.signer(`r${index}`), ...overrides });
  }

  client(overrides: Overrides = {}): Promise<TransportProbe> {
    return this.#start(undefined, { signer: this.signer('client'), ...overrides });
  }

  /** Both ends of the link between replica 0 and replica 1, or a client. */
  async pair(other: 'replica' | 'client' = 'replica'): Promise<[End, End]> {
    const first = await this.replica(0);
    const second = await (other === 'replica' ? this.replica(1) : this.client());
    return [
      { probe: first, link: await first.untilLinked(other === 'replica' ? 1 : undefined) },
      { probe: second, link: await second.untilLinked(0) },
    ];
  }

  async #start(replica: number | undefined, own: Overrides & { signer: Signer }): Promise<TransportProbe> {
    const probe = new TransportProbe(this.#subject.transport(), this.referee);
    const { cluster } = this;
    await probe.start({ cluster, crypto: nativeCrypto, replica, maxFrameBytes: MAX_FRAME_BYTES, ...own });
    return probe;
  }
}

export type TransportScripts = Record<string, (rig: TransportRig) => Promise<void>>;
