import { encodeValue } from '../wire/values.ts';
import type { Flow } from './flow.ts';
import type { Query, Source } from './source.ts';

/** Gives a query's value, and again whenever it differs. A reader that is slow gets only the latest. */
export function* watchQuery(source: Source, first: Omit<Query, 'followsCalls'>): Flow<unknown> {
  let shown: string | undefined;
  for (
    let query = { ...first, followsCalls: true };
    ;
    query = { ...first, mayBeLocal: true, followsCalls: false }
  ) {
    const { value, position } = yield* source.ask(query);
    const digest = source.core.options.verifier.crypto.hash(encodeValue(value));
    if (digest !== shown) yield [value];
    shown = digest;
    yield* source.awaitChange(position);
  }
}
