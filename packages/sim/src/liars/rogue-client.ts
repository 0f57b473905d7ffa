import type { Signer } from '@xpaxos/core';
import {
  decodeMessage,
  encodeMessage,
  encodeOperation,
  OperationKind,
  sealBundle,
} from '@xpaxos/core/internal';
import type { Bundle, BundleContents } from '@xpaxos/core/internal';
import { encodeCall, type Operation } from '../checkers/history.ts';
import type { Episode } from '../faults/episode.ts';
import type { RarePaths } from '../runs/rare-paths.ts';
import { hasType } from '../world/frames.ts';
import type { Node } from '../world/network.ts';
import type { SimClient } from '../world/sim-client.ts';

export const TRICKS = [
  'bad signature',
  'two bodies',
  'only to followers',
  'garbage',
  'wrong numbers',
] as const;

/** A Byzantine client with a key of its own. What it signs may be applied, once; what it is told does not count. */
export class RogueClient {
  private readonly episode: Episode;
  private readonly client: SimClient;
  private readonly paths: RarePaths;
  private readonly nextOperation: () => Operation;

  constructor(episode: Episode, signer: Signer, paths: RarePaths, nextOperation: () => Operation) {
    const { sim } = episode;
    this.episode = episode;
    this.paths = paths;
    this.nextOperation = nextOperation;
    const client = (this.client = sim.addClient(signer));
    const ignore = (): void => undefined;
    episode.every(1, 4, () =>
      client.core.calls.submit('a rogue call', this.operation(), Infinity, ignore, ignore),
    );
    episode.tap((from, to, frame) => {
      const message = from === client && hasType(frame, 'request') && decodeMessage(frame, sim.world.crypto);
      if (message && message.type === 'request' && message.bundle.contents.kind === 'calls') {
        return this.cheat(message.bundle, to).map((bundle) => encodeMessage({ type: 'request', bundle }));
      }
      return [frame];
    });
  }

  private operation(): Uint8Array {
    return encodeCall(this.episode.sim.referee.history.begin(this.nextOperation(), undefined));
  }

  private garbage(): Uint8Array {
    const { random, sim } = this.episode;
    return random.pick([
      Buffer.from(random.hex(random.integer(0, 24)), 'hex'),
      encodeOperation(OperationKind.command, 'no such command', undefined),
      new Uint8Array(random.chance(0.1) ? sim.world.cluster.maxOperationBytes + 1 : 0),
    ]);
  }

  /** The bundles to send to `to` in place of `bundle`. */
  private cheat(bundle: Bundle, to: Node): Bundle[] {
    const { sim, random } = this.episode;
    const { cluster, crypto, network, roster } = sim.world;
    const variant = (operation: () => Uint8Array, changes: Partial<BundleContents> = {}): Bundle => {
      const operations = Array.from({ length: bundle.contents.count }, operation);
      return sealBundle(
        { ...bundle.contents, operations, ...changes },
        cluster.id,
        this.client.signer,
        crypto,
      );
    };
    const toFollowers = (sent: Bundle): void => {
      const frame = encodeMessage({ type: 'request', bundle: sent });
      for (const follower of roster.group(Math.max(sim.view, 1)).followers)
        network.inject(this.client, sim.replicas[follower]!, frame);
    };
    const trick = random.pick(TRICKS);
    this.paths.reach(`rogue client: ${trick}`);
    switch (trick) {
      case 'bad signature':
        toFollowers({ ...bundle, signature: random.hex(64) });
        return [{ ...bundle, signature: random.hex(64) }, bundle];
      case 'two bodies':
        toFollowers(variant(() => this.operation()));
        return [variant(() => this.operation()), bundle];
      case 'only to followers':
        if (to.replica === sim.primary) toFollowers(bundle);
        return to.replica === sim.primary ? [] : [bundle];
      case 'garbage':
        return [variant(() => this.garbage()), bundle];
      case 'wrong numbers': {
        const number = random.pick([0, bundle.contents.first + 1, Number.MAX_SAFE_INTEGER]);
        return [
          variant(() => this.operation(), { [random.pick(['first', 'acknowledged'])]: number }),
          bundle,
        ];
      }
    }
  }
}
