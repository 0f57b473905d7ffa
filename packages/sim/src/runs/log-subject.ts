import { logMachine, type Retention } from '@xpaxos/core';
import type { Operation } from '../checkers/history.ts';
import { lengthShownBy, LogChecker } from '../checkers/log.ts';
import { wrapHandlers } from '../checkers/observed-machine.ts';
import { Sights } from '../checkers/sights.ts';
import type { Random } from '../world/random.ts';
import { Onlookers } from './onlookers.ts';
import { Repeaters } from './repeaters.ts';
import { largeSizes, type Plan, type Subject } from './subject.ts';
import { Tailers } from './tailers.ts';

const KIB = 1024;
const DAY_MS = 24 * 3600 * 1000;

export function logSubject(planner: Random, plan: Plan): Subject {
  const large = largeSizes(planner, plan);
  const deltas = (low: number, high: number): number => plan.deltaMs * planner.integer(low, high);
  const [bytes, ms] = [KIB * planner.integer(1, 16), deltas(2, 20)];
  const retain: Retention = planner.chance(0.3) ? planner.pick([{ bytes }, { ms }, { bytes, ms }]) : {};
  const idWindow = planner.chance(0.3) ? deltas(2, 10) : DAY_MS;
  const trimShare = planner.pick([0, 0.01, 0.04]);
  let log: LogChecker;
  let sights: Sights;
  let tokens = 0;
  /** Unique, and large enough for a short run to fill some pages. */
  const value = (random: Random): string =>
    `${tokens++} ${'.'.repeat(large(random) || random.integer(0, 300))}`;
  const append = (random: Random, mayFail: boolean): Operation =>
    mayFail && random.chance(0.15)
      ? {
          kind: 'command',
          name: 'appendIf',
          argument: { ifLastIndex: sights.length + random.pick([0, 0, 1]), value: value(random) },
        }
      : { kind: 'command', name: 'append', argument: value(random) };
  return {
    // Retention goes by agreed time, which callers are not told.
    machine: wrapHandlers(logMachine, (_, handler) => (state, argument, context) => {
      log.latestTime = Math.max(log.latestTime, context.now);
      return handler(state, argument, context);
    }),
    settings: { retain, idWindow },
    operation(random) {
      const index = random.integer(1, sights.length + 2);
      if (random.chance(trimShare)) return { kind: 'command', name: 'trim', argument: { before: index } };
      if (random.chance(0.8)) return append(random, true);
      const name = random.pick(['record', 'record', 'firstIndex', 'lastIndex']);
      return { kind: 'query', name, argument: name === 'record' ? index : undefined };
    },
    audiences(sim, paths) {
      const { referee } = sim;
      const checker = (log = new LogChecker(referee.history, sim.world.cluster));
      sights = new Sights(referee.history, lengthShownBy);
      referee.history.onSettled.add((call) => referee.report(checker.answered(call)));
      return [
        // A refusal carries no time, so its repeats can be judged only if the id never expires.
        new Repeaters(sim, paths, { log, sights }, (random) => append(random, idWindow === DAY_MS)),
        new Tailers(sim, paths, { log, sights }),
        new Onlookers(sim, paths, sights, { name: 'lastIndex', argument: undefined, lengthIn: Number }),
      ];
    },
    check: () => log.checkOrigins(),
  };
}
