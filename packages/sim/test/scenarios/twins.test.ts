import { expect, test } from 'vitest';
import type { Node } from '../../src/world/network.ts';
import { Stage } from './script/stage.ts';

const CASES = [3, 5].flatMap((n) => Array.from({ length: n }, (_, twinned) => [twinned, n] as const));

test.each(CASES)(
  'two copies of r%i among %i replicas, with different peers, cause no divergence',
  (twinned, n) => {
    const others = Array.from({ length: n }, (_, index) => index).filter((index) => index !== twinned);
    for (const size of others.keys()) {
      if (size === 0) continue;
      const stage = Stage.open({ replicas: n, seed: size });
      const clients = [stage.client, stage.addClient()];
      stage.budget.lies(twinned);
      const twin = stage.addTwin(twinned);
      // The copy gets some of the replicas and one client, and the original keeps the rest.
      const peersOfTwin = new Set<Node>([
        clients[1]!,
        ...others.slice(0, size).map((index) => stage.host(index)),
      ]);
      const reaches = (node: Node, peer: Node) =>
        node.replica !== twinned || (node === twin) === peersOfTwin.has(peer);
      stage.world.network.isWired = (a, b) => reaches(a, b) && reaches(b, a);
      twin.start();

      const calls = ['a', 'b', 'c'].flatMap((word) => {
        stage.wait(1);
        return clients.map((client, index) => stage.begin(`${word}${index}`, client));
      });
      for (const call of calls) stage.finish(call);
      stage.settle();
      expect(String(stage.write('last')).split(' ').sort().join()).toBe('a0,a1,b0,b1,c0,c1,first,last');
    }
  },
);
