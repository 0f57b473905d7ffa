import type { Cluster, Signer } from '@xpaxos/core';
import type { ClientCore, RemoteClient } from '@xpaxos/core/internal';
import type { Node } from './network.ts';
import { Process } from './process.ts';
import type { World } from './world.ts';

/** A host that runs the shipped client. */
export class SimClient implements Node {
  readonly name: string;
  readonly replica: undefined;
  readonly signer: Signer;
  readonly publicKey: string;
  members: Cluster;
  readonly running: { readonly process: Process; readonly events: RemoteClient };

  constructor(world: World, name: string, signer: Signer, file: Cluster = world.cluster) {
    this.name = name;
    this.signer = signer;
    this.publicKey = signer.publicKey;
    const process = new Process(world.scheduler, () => 0);
    const verifier = world.stack.verifier(file, world.crypto, signer.publicKey);
    this.members = file;
    const membersChanged = ({ cluster }: { cluster: Cluster }): void => {
      this.members = cluster;
      world.network.dialSoon();
    };
    this.running = {
      process,
      events: world.stack.client({ signer, verifier, clock: process, membersChanged }),
    };
    world.network.nodes.push(this);
    world.network.dialSoon();
  }

  get core(): ClientCore {
    return this.running.events.core;
  }
}
