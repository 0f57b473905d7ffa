import { defineMachine, Rejection } from 'xpaxos';

/** The smallest useful machine, and the one behind `xpaxos serve --machine counter`. */
export const counter = defineMachine({
  name: 'counter',
  initial: () => ({ value: 0 }),
  commands: {
    /** Returns the new value. */
    add(state, amount: number): number {
      // Types stop at the network: a caller can send anything.
      if (!Number.isSafeInteger(amount))
        throw new Rejection('NOT_AN_INTEGER', { expected: 'a whole number' });
      if (!Number.isSafeInteger(state.value + amount))
        throw new Rejection('OVERFLOW', { value: state.value });
      state.value += amount;
      return state.value;
    },
  },
  queries: {
    value: (state): number => state.value,
  },
});
