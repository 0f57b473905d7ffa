// Plain JavaScript, because `xpaxos serve` loads this file without a compiler.
export default {
  name: 'byte-counter',
  initial: () => ({ operations: 0, bytes: 0 }),
  commands: {
    write(state, payload) {
      state.bytes += payload.length;
      return ++state.operations;
    },
  },
  queries: {
    totals: ({ operations, bytes }) => ({ operations, bytes }),
  },
};
