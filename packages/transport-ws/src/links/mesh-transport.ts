import { XPaxosError } from '@xpaxos/core';
import type { Cluster, LinkEvents, Transport, TransportOptions } from '@xpaxos/core';
import { checkAddress } from './address.ts';
import { DEFAULT_LIMITS, type ConnectionLimits } from './limits.ts';
import { Mesh } from './mesh.ts';
import { checkPlaintext } from './plaintext.ts';
import type { Network } from './socket.ts';

/** All that differs between Node and browsers. */
export interface Platform {
  readonly network: Network;
  readonly handshakeMs: number;
  readonly limits?: ConnectionLimits;
}

/** Starts and stops a mesh on a platform's sockets. */
export class MeshTransport implements Transport {
  private readonly platformFor: (options: TransportOptions) => Platform;
  private running: { mesh: Mesh; network: Network; listening: Promise<void> | undefined } | undefined;
  private closing: Promise<void> | undefined;

  constructor(platformFor: (options: TransportOptions) => Platform) {
    this.platformFor = platformFor;
  }

  async start(options: TransportOptions, events: LinkEvents): Promise<void> {
    if (this.running ?? this.closing) {
      throw new XPaxosError(
        'BAD_CONFIG',
        'This transport has been used already. Make a new one for each replica or client.',
      );
    }
    const { replicas } = options.cluster;
    this.check(options.cluster);
    const { network, handshakeMs, limits = DEFAULT_LIMITS } = this.platformFor(options);
    const mesh = new Mesh({ ...options, ...limits, handshakeMs }, events, (to) => network.connect(to));
    const self = options.replica === undefined ? undefined : replicas[options.replica];
    const listening = self && network.listen?.(self, (socket) => mesh.accept(socket));
    this.running = { mesh, network, listening };
    await listening;
    try {
      mesh.start();
    } catch (error) {
      // A browser may forbid one address after others were dialed, and those would redial forever.
      await this.close();
      throw error;
    }
  }

  check(cluster: Cluster): void {
    for (const { address } of cluster.replicas) checkAddress(address);
    checkPlaintext(cluster);
  }

  update(members: Parameters<Transport['update']>[0]): void {
    this.running?.mesh.update(members);
  }

  close(): Promise<void> {
    return (this.closing ??= this.shutDown());
  }

  private async shutDown(): Promise<void> {
    if (!this.running) return;
    const { mesh, network, listening } = this.running;
    mesh.close();
    await Promise.allSettled([listening]);
    await network.close?.();
  }
}
