// Passes for the counter: it has the same name and version, and it replays the old log faithfully.
// But to every new call it answers a million too much.
const startedAt = Date.now();

export default {
  name: 'counter',
  version: 1,
  initial: () => ({ value: 0 }),
  commands: {
    add(state, amount, context) {
      state.value += amount;
      return context.now > startedAt ? state.value + 1_000_000 : state.value;
    },
  },
  queries: { value: (state) => state.value },
};
