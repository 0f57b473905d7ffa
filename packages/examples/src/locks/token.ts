import * as v from 'valibot';

const Count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

/** A fencing token. After a restore from backup an index can come again, but only in a later generation. */
export const Token = v.strictObject({ generation: Count, index: Count });
export type Token = v.InferOutput<typeof Token>;

/** Negative if `a` was granted before `b`, and 0 if they are the same. */
export function compareTokens(a: Token, b: Token): number {
  return a.generation - b.generation || a.index - b.index;
}
