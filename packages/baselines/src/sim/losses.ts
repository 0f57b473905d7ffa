import { unpack } from '@xpaxos/core/internal';
import { Episode } from '@xpaxos/sim/kit';
import { isEnvelope } from '../shared/envelopes.ts';
import type { Message } from '../shared/messages.ts';

type Kind = Message['type'] | 'commit';

const AIMED_AT: readonly Kind[] = ['propose', 'accepted', 'vote', 'lead', 'new-view', 'beat'];

/** A vote that commits all that it accepts is told apart from one that still prepares. */
function kindOf(frame: Uint8Array): Kind {
  const [, [type, , , accepted, prepared]] = unpack(frame) as [number, [Message['type'], ...unknown[]]];
  return type === 'vote' && JSON.stringify(accepted) === JSON.stringify(prepared) ? 'commit' : type;
}

/**
 * Loses some kinds of message on their way to some replicas, and then often cuts off one of the rest. That leaves
 * entries which only some have accepted, locked or decided for the next view to sort out.
 */
export function loseMessages(storm: Episode): void {
  const { sim, random } = storm;
  const { network, trace } = sim.world;
  const episode = storm.include(new Episode(sim, random));
  // If one replica alone decides and is then cut off, the others must find the entry without its help.
  const lone = random.chance(0.5) ? random.pick(sim.replicas) : undefined;
  const types: readonly Kind[] = lone ? ['commit', 'beat'] : episode.some(AIMED_AT).slice(0, 3);
  const deaf = lone ? sim.replicas.filter((replica) => replica !== lone) : episode.some(sim.replicas);
  trace?.('**', `each ${types.join(' and ')} to ${deaf.map(({ name }) => name).join(', ')} is lost`);
  episode.tap((_, to, frame) => {
    if (!isEnvelope(frame) || !deaf.some((replica) => replica === to)) return [frame];
    return types.includes(kindOf(frame)) ? [] : [frame];
  });
  episode.after(episode.deltas(0.05, 0.6), () => {
    if (random.chance(0.3)) return;
    const victim = lone ?? sim.replicas[sim.primary]!;
    trace?.('**', `${victim.name} is cut off`);
    sim.partition([victim.replica]);
    for (const peer of sim.replicas) network.reset(victim, peer);
    const cut = storm.include(new Episode(sim, random));
    cut.onEnd(() => sim.heal());
    cut.after(cut.deltas(2, 10), () => cut.end());
  });
  episode.after(episode.deltas(0.6, 6), () => episode.end());
}
