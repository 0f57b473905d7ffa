import { expect, test } from 'vitest';
import { DurableState } from '../src/protocol/durable-state.ts';
import { makeEntry } from '../src/wire/entry.ts';
import { crypto } from './fixtures.ts';

// A replica that was put back from an old copy can meet a certificate that its lost self signed.
test.each([
  ['its own first entry keeps the rest of the tail', 1, [2]],
  ['a rival of its first entry leaves no tail that would make its reports invalid', 2, []],
])('a certificate on %s', (_, time, kept) => {
  const state = new DurableState();
  const start = { view: 1, position: 0, head: crypto.hash('founders'), statements: [], founders: [] };
  state.apply({ type: 'start', start });
  const first = makeEntry(crypto, start, 1, []);
  for (const entry of [first, makeEntry(crypto, first, 1, [])]) {
    state.apply({ type: 'entry', entry });
    state.apply({ type: 'accept', prepare: entry });
  }
  const certified = makeEntry(crypto, start, time, []);
  state.apply({ type: 'entry', entry: certified });
  state.apply({ type: 'certificate', certificate: { ...certified, view: 1, statements: [] } });
  expect(state.tail.map(({ entry }) => entry.position)).toEqual(kept);
});
