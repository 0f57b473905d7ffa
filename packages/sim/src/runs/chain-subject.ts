import { chain, checkChain, numbersOf, pair } from '../checkers/chain.ts';
import { Sights } from '../checkers/sights.ts';
import type { Random } from '../world/random.ts';
import { Onlookers } from './onlookers.ts';
import { largeSizes, type Plan, type Subject } from './subject.ts';

export function chainSubject(planner: Random, plan: Plan): Subject {
  const size = largeSizes(planner, plan);
  let token = 0;
  return {
    machine: chain,
    settings: {},
    operation(random) {
      const argument = pair(token++, size(random), size(random));
      return random.chance(0.2)
        ? { kind: 'query', name: 'read', argument }
        : { kind: 'command', name: 'append', argument };
    },
    audiences(sim, paths) {
      const lengthIn = (value: unknown): number => numbersOf(value)[0];
      const sights = new Sights(
        sim.referee.history,
        ({ kind, value }) => lengthIn(value) + Number(kind === 'command'),
      );
      return [new Onlookers(sim, paths, sights, { name: 'read', argument: pair(0, 0), lengthIn })];
    },
    check: checkChain,
  };
}
