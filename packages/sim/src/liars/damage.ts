import { wrapHandlers } from '../checkers/observed-machine.ts';
import type { SimReplica } from '../world/sim-replica.ts';
import type { Lie, Plot } from './plot.ts';

export function flipped(plot: Plot, bytes: Uint8Array): Uint8Array {
  const copy = new Uint8Array(bytes);
  copy[plot.random.integer(0, copy.length - 1)]! ^= 1 << plot.random.integer(0, 7);
  return copy;
}

/** Strikes some of the gang at some moment of the plot, and often restarts them, which is when damage shows. */
function damage(harm: (victim: SimReplica, plot: Plot) => void, restartChance: number): Lie {
  return {
    needs: 'nothing',
    tell(plot) {
      plot.after(plot.deltas(0, 3), () => {
        for (const victim of plot.some(plot.gang.members)) {
          const restarts = plot.random.chance(restartChance);
          if (restarts) victim.cutPower();
          harm(victim, plot);
          if (restarts) victim.start();
        }
      });
    },
  };
}

/** Not lies but accidents, which a replica must repair by itself. They count against the budget all the same. */
export const DAMAGE = {
  'wiped disk': damage(({ disk }) => disk.wipe(), 1),

  'damaged log': damage(({ disk }, { random }) => {
    for (let offset = disk.first; offset < disk.records.length; offset++)
      if (random.chance(0.3)) disk.damaged.add(offset);
  }, 0.4),

  'damaged checkpoint': damage(({ disk }, plot) => {
    for (const [hash, chunk] of disk.chunks) {
      if (plot.random.chance(0.3)) continue;
      if (plot.random.chance(0.3)) disk.chunks.delete(hash);
      else disk.chunks.set(hash, plot.random.chance(0.5) ? flipped(plot, chunk) : chunk.subarray(1));
    }
  }, 0.7),

  'corrupted memory': damage((victim, { sim }) => {
    const from = sim.referee.order.steps.at(-1)?.index ?? 0;
    let hasStruck = false;
    const machine = wrapHandlers(sim.machine, (_, handler) => (state, argument, context) => {
      const result = handler(state, argument, context);
      if (hasStruck || context.index <= from) return result;
      hasStruck = true;
      return 'a wrong result';
    });
    sim.machines.set(victim, machine);
  }, 1),
} satisfies Record<string, Lie>;
