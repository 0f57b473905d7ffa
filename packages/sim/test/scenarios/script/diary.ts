import { defineMachine } from '@xpaxos/core';

/** Each write returns the whole text, so an answer shows any word that was lost, repeated or moved. */
export const diary = defineMachine({
  name: 'diary',
  initial: () => ({ words: [] as string[] }),
  commands: {
    write(state, word: string) {
      state.words.push(word);
      return state.words.join(' ');
    },
  },
  queries: { year: (_state, _argument: undefined, { now }) => new Date(now).getUTCFullYear() },
});

export const writing = (word: string) => ({ kind: 'command', name: 'write', argument: word }) as const;
