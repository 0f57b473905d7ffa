import { defineMachine } from '@xpaxos/core';

/** Each write returns the whole text, so an answer shows any word that was lost, repeated or moved. */
export const diary = defineMachine({
  name: 'diary',
  initial: () => ({ words: [] as string[], pages: [] as string[] }),
  commands: {
    write(state, word: string) {
      state.words.push(word);
      return state.words.join(' ');
    },
    /** Makes the state large, and keeps the answers small. */
    paste: (state, page: string) => state.pages.push(page),
    /** Takes room in the log, and none in the state. */
    pass: (_state, _padding?: string) => undefined,
  },
  queries: {
    text: ({ words }) => words.join(' '),
    year: (_state, _argument: undefined, { now }) => new Date(now).getUTCFullYear(),
    /** Enough of each page to tell it from another. */
    skim: ({ pages }) => pages.map((page) => `${page.slice(0, 8)} ${page.length}`),
  },
});

export const writing = (word: string) => ({ kind: 'command', name: 'write', argument: word }) as const;

export const READING = { kind: 'query', name: 'text', argument: undefined } as const;
