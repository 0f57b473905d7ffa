import { defineMachine, type Machine } from '@xpaxos/core';
import { chain, numbersOf } from '@xpaxos/sim/checkers/chain';

interface Chain {
  length: number;
  last: number;
  /** Of every token in order, so that equal states mean equal pasts. */
  checksum: number;
}

export type Chains = Record<string, Chain>;
type Argument = readonly [name: string, argument: string];

export type ChainsMachine = Machine<
  Chains,
  { append: (chains: Chains, argument: Argument) => string },
  { read: (chains: Chains, argument: Argument) => string; all: (chains: Chains) => Chains }
>;

/** Any number of the simulator's chains, by name. A liar's `shown` changes what an append returns. */
export function chainsMachine(shown: (found: string) => string): ChainsMachine {
  return defineMachine({
    name: 'chains',
    initial: (): Chains => ({}),
    commands: {
      append(chains: Chains, [name, argument]: Argument): string {
        chains[name] ??= { ...chain.initial(), checksum: 0 };
        const state = chains[name];
        state.checksum = (Math.imul(state.checksum, 31) + numbersOf(argument)[0]) >>> 0;
        return shown(chain.commands.append(state, argument));
      },
    },
    queries: {
      read: (chains: Chains, [name, argument]: Argument): string =>
        chain.queries.read(chains[name] ?? chain.initial(), argument),
      all: (chains: Chains): Chains => chains,
    },
  });
}
