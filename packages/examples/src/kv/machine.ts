import * as v from 'valibot';
import { defineMachine, Rejection, type Context } from 'xpaxos';

export interface Entry {
  readonly value: unknown;
  readonly version: number;
}

const Key = v.pipe(v.string(), v.nonEmpty(), v.maxLength(1024));
const Version = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

function write(entries: Map<string, Entry>, key: string, value: unknown, { index }: Context): number {
  // A count per key would start again after a delete, and let a stale `cas` through.
  entries.set(key, { value, version: index });
  return index;
}

/** A key-value store with compare-and-set, and the machine behind `xpaxos serve --machine kv`. */
export const kv = defineMachine({
  name: 'kv',
  initial: () => ({ entries: new Map<string, Entry>() }),
  schemas: {
    get: Key,
    set: v.strictObject({ key: Key, value: v.unknown() }),
    cas: v.strictObject({ key: Key, version: v.nullable(Version), value: v.unknown() }),
    delete: Key,
  },
  commands: {
    /** Returns the new version. */
    set: ({ entries }, { key, value }, context): number => write(entries, key, value, context),

    /** Sets a key only if it is at this version, where null means absent. */
    cas({ entries }, { key, version, value }, context): number {
      const current = entries.get(key)?.version ?? null;
      if (current !== version) throw new Rejection('CONFLICT', { version: current });
      return write(entries, key, value, context);
    },

    /** Returns whether the key was there. */
    delete: ({ entries }, key): boolean => entries.delete(key),
  },
  queries: {
    get: ({ entries }, key): Entry | null => entries.get(key) ?? null,
  },
});
