import { XPaxosError } from '@xpaxos/core';
import type { ErrorCode, LinkEvents, ReplicaConfig, Transport, TransportOptions } from '@xpaxos/core';
import { Endpoint } from './endpoint.ts';
import { MemoryLink } from './link.ts';

export interface MemoryNetwork {
  /** A new adapter, for one handle at a time. It reaches the others of this network by their addresses. */
  transport(): Transport;
  /** Ends the links of the replica with this id, loses the frames on them, and allows none until `mend`. */
  cut(id: string): void;
  mend(id: string): void;
}

/** It dials after each change and never on a timer, so it does not keep the process alive. */
class Network implements MemoryNetwork {
  readonly #endpoints = new Set<Endpoint>();
  readonly #cut = new Set<string>();
  #isDialDue = false;

  transport(): Transport {
    let endpoint: Endpoint | undefined;
    return {
      start: (options, events) =>
        new Promise((resolve) => {
          if (endpoint) {
            throw new XPaxosError('BAD_CONFIG', 'This transport is in use. Make one for each handle.');
          }
          endpoint = this.#attach(options, events);
          resolve();
        }),
      update: (members) => {
        endpoint?.update(members);
        this.#dialSoon();
      },
      close: () => {
        if (endpoint) this.#endpoints.delete(endpoint);
        endpoint?.close();
        endpoint = undefined;
        this.#dialSoon();
        return new Promise((resolve) => setImmediate(resolve));
      },
    };
  }

  cut(id: string): void {
    this.#cut.add(id);
    for (const { self, links } of this.#endpoints) {
      if (self?.id === id) for (const link of links) link.sever();
    }
  }

  mend(id: string): void {
    this.#cut.delete(id);
    this.#dialSoon();
  }

  #attach(options: TransportOptions, events: LinkEvents): Endpoint {
    const endpoint = new Endpoint(options, events, () => this.#dialSoon());
    const { self } = endpoint;
    if (self && this.#listenerAt(self.address)) {
      const message = `Something listens on ${self.address} already. Close it before opening ${self.id}.`;
      throw new XPaxosError('ADDRESS_UNAVAILABLE', message);
    }
    this.#endpoints.add(endpoint);
    this.#dialSoon();
    return endpoint;
  }

  #listenerAt(address: string): Endpoint | undefined {
    return [...this.#endpoints].find(({ self }) => self?.address === address);
  }

  #dialSoon(): void {
    if (this.#isDialDue) return;
    this.#isDialDue = true;
    setImmediate(() => {
      this.#isDialDue = false;
      for (const dialer of [...this.#endpoints]) {
        const { cluster, replica } = dialer.options;
        for (const [index, target] of cluster.replicas.entries()) {
          if (dialer.events && index !== replica && !dialer.hasLinkTo(index))
            this.#dial(dialer, index, target);
        }
      }
    });
  }

  #dial(dialer: Endpoint, index: number, target: ReplicaConfig): void {
    const refuse = (code: ErrorCode, why: string): void =>
      dialer.unreachable(index, new XPaxosError(code, `Cannot link to replica ${target.id}: ${why}.`));
    const cut = [dialer.self?.id, target.id].find((id) => id !== undefined && this.#cut.has(id));
    const listener = this.#listenerAt(target.address);
    if (cut !== undefined) refuse('UNREACHABLE', `the links of ${cut} are cut. Mend them`);
    else if (!listener) refuse('UNREACHABLE', 'it is not running. Open it on the same network');
    else if (listener.options.cluster.id !== dialer.options.cluster.id) {
      refuse('WRONG_CLUSTER', 'what listens there belongs to another cluster. Use its cluster file');
    } else if (listener.key !== target.publicKey) {
      refuse(
        'WRONG_CLUSTER',
        'what listens there has another key. Open it with its own, or use a newer cluster file',
      );
    } else if (!listener.holdsKey) {
      refuse('UNAUTHORIZED', "what listens there does not hold the replica's key. Open it with its own");
    } else if (!listener.admits(dialer)) {
      refuse(
        'UNAUTHORIZED',
        'it does not admit this key. The key may have been removed, revoked or rotated; if it is new, open that replica with the newest cluster file',
      );
    } else if (!listener.hasLinkTo(listener.indexOf(dialer))) MemoryLink.join(dialer, listener);
  }
}

export function memoryNetwork(): MemoryNetwork {
  return new Network();
}
