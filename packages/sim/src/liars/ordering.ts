import { parentOf, type Entry } from '@xpaxos/core/internal';
import { wrapHandlers } from '../checkers/observed-machine.ts';
import type { MessageType } from '../world/frames.ts';
import { hasType } from '../world/frames.ts';
import { build, FLAWS, type Flaw } from './forgeries.ts';
import type { Lie, Plot } from './plot.ts';

/** Shows some followers another log, from one entry on. Every liar's votes to them follow that log. */
function fork(plot: Plot, flaws: readonly Flaw[]): void {
  const { gang, random } = plot;
  const victims = new Set<object>(plot.some(plot.sim.benign));
  const flaw = random.pick(flaws);
  /** By view and true head. */
  const shown = new Map<string, Entry>();
  plot.rewrite('prepare', ({ prepare, entry }, _, to) => {
    if (!victims.has(to)) return undefined;
    const key = `${prepare.view} ${entry.head}`;
    const parent = shown.get(`${prepare.view} ${entry.parent}`);
    if (!shown.has(key) && parent)
      shown.set(key, build(plot, parent, { ...entry, time: Math.max(entry.time, parent.time) }));
    if (!shown.has(key) && random.chance(0.6))
      shown.set(key, build(plot, parentOf(entry), flaw(entry, plot)));
    const other = shown.get(key);
    if (!other) return undefined;
    const lie = {
      type: 'prepare',
      prepare: gang.alter(prepare, { head: other.head }),
      entry: other,
    } as const;
    return random.chance(0.15) ? random.shuffled([lie, { type: 'prepare', prepare, entry }]) : [lie];
  });
  plot.rewrite('statement', ({ statement }, _, to) => {
    const other = victims.has(to) ? shown.get(`${statement.view} ${statement.head}`) : undefined;
    return other && [{ type: 'statement', statement: gang.alter(statement, { head: other.head }) }];
  });
}

function forking(...flaws: Flaw[]): Lie {
  return { needs: 'primary', tell: (plot) => fork(plot, flaws) };
}

const WITHHELD: readonly MessageType[] = [
  'prepare',
  'statement',
  'reply',
  'report',
  'collected',
  'start',
  'view',
  'entries',
  'heartbeat',
  'epochs',
];

/** Lies of the common case. */
export const ORDERING_LIES = {
  equivocation: forking(FLAWS.reordered),
  'replayed bundles': forking(FLAWS.replayed),
  'false timestamps': forking(FLAWS.early, FLAWS.future, FLAWS.past),
  'invalid entries': forking(FLAWS.forged, FLAWS.forged, FLAWS.overweight),

  'false votes': {
    needs: 'member',
    tell(plot) {
      const field = plot.random.pick(['head', 'digest']);
      plot.rewrite('statement', (message) => {
        if (!plot.random.chance(0.4)) return undefined;
        const statement = plot.gang.alter(message.statement, { [field]: plot.random.hex(32) });
        return plot.some([message, { type: 'statement', statement }]);
      });
    },
  },

  'withheld messages': {
    needs: 'member',
    tell(plot) {
      const { gang, random } = plot;
      const types = random.shuffled(WITHHELD).slice(0, random.integer(1, 5));
      const shunned = new Set(plot.some(plot.sim.world.network.nodes));
      const rate = random.pick([1, 1, 0.3]);
      plot.tap((from, to, frame) => {
        const isChosen =
          gang.has(from.replica) && shunned.has(to) && types.some((type) => hasType(frame, type));
        return isChosen && random.chance(rate) ? [] : [frame];
      });
    },
  },

  censorship: {
    needs: 'primary',
    tell(plot) {
      const keys = new Set(plot.some(plot.sim.world.network.nodes).map(({ publicKey }) => publicKey));
      for (const type of ['request', 'forward'] as const)
        plot.overhear(type, ({ bundle }) => (keys.has(bundle.contents.key) ? [] : undefined));
    },
  },

  starvation: {
    needs: 'member',
    tell(plot) {
      const { sim } = plot;
      const { publicKey } = plot.random.pick(sim.clients);
      plot.rewrite('reply', (_, __, to) => (to.publicKey === publicKey ? [] : undefined));
      plot.rewrite('statement', ({ statement: { kind, signer, position } }) => {
        const bundles = sim.replicas[signer]?.state?.log.at(position)?.cached?.bundles ?? [];
        return kind === 'RESULT' && bundles.some(({ contents }) => contents.key === publicKey)
          ? []
          : undefined;
      });
    },
  },

  'wrong results': {
    needs: 'nothing',
    tell(plot) {
      const { sim, random } = plot;
      const wrong = wrapHandlers(sim.machine, (_, handler) => (state, argument, context) => {
        const result = handler(state, argument, context);
        // All of them go wrong on the same calls, in the same way.
        return context.index >= from && context.index % 3 === 0 ? 'a wrong result' : result;
      });
      const from = sim.referee.order.steps.at(-1)?.index ?? 0;
      for (const liar of plot.some(plot.gang.members)) {
        sim.machines.set(liar, wrong);
        sim.restart(liar.replica);
        plot.onEnd(() => {
          sim.machines.delete(liar);
          if (random.chance(0.7)) sim.restart(liar.replica);
        });
      }
    },
  },
} satisfies Record<string, Lie>;
