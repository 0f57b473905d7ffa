import { decode, listsOf, pageList } from '@xpaxos/core/internal';
import type { Simulation } from '../simulation.ts';
import type { SimReplica } from '../world/sim-replica.ts';
import { Violation } from './violation.ts';

/** Damage that nobody runs into is found only by the scrub, which reads a page in 8Δ. */
const PATIENCE_IN_DELTAS = 4000;

export function holds({ world }: Simulation, { disk }: SimReplica, hash: string): boolean {
  const chunk = disk.chunks.get(hash);
  return chunk !== undefined && world.crypto.hash(chunk) === hash;
}

/** Those of its stable checkpoint, and the lists that name them. */
export function checkpointedPages(sim: Simulation, host: SimReplica): string[] {
  const manifest = host.state?.checkpoint?.manifest;
  return (manifest ? listsOf(manifest) : []).flatMap((list) =>
    holds(sim, host, list) ? decode(pageList, host.disk.chunks.get(list)!, sim.world.crypto) : list,
  );
}

/** Damage is repaired only in what the state still uses, so only a sound disk answers for its checkpoint. */
function missingPage(sim: Simulation, host: SimReplica): string | undefined {
  const checkpointed = sim.referee.isBenign(host) && !host.disk.hasRotted ? checkpointedPages(sim, host) : [];
  return [...(host.runtime?.pagesInUse ?? []), ...checkpointed].find((hash) => !holds(sim, host, hash));
}

/** Runs until each of these replicas has on its disk every page that it refers to, and throws if that never comes. */
export function awaitPages(
  sim: Simulation,
  hosts: readonly SimReplica[],
  patienceInDeltas = PATIENCE_IN_DELTAS,
): void {
  for (let waited = 0; ; waited += 4) {
    const host = hosts.find((each) => missingPage(sim, each));
    if (!host) return;
    if (waited >= patienceInDeltas)
      throw new Violation(
        'durability',
        `${host.name} refers to the page ${missingPage(sim, host)}, and does not hold it`,
      );
    sim.run(4 * sim.world.delta);
  }
}
