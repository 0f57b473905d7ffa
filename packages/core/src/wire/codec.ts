import { Malformed } from '../errors.ts';
import type { Crypto, Hash } from '../ports.ts';
import { pack, unpack } from './msgpack.ts';

/** Maps a value to and from plain MessagePack data. `read` checks all of the shape and throws only Malformed. */
export interface Codec<T> {
  write(value: T): unknown;
  read(raw: unknown, crypto: Crypto): T;
}

export type TypeOf<C> = C extends Codec<infer T> ? T : never;
type Fields = Record<string, Codec<unknown>>;
type Struct<F extends Fields> = { readonly [Name in keyof F]: TypeOf<F[Name]> };
type Union<Cases extends Record<string, Fields>> = {
  [Type in keyof Cases]: { readonly type: Type } & Struct<Cases[Type]>;
}[keyof Cases];

export function malformed(expected: string): never {
  throw new Malformed(`expected ${expected}`);
}

function plain<T>(expected: string, fits: (raw: unknown) => boolean): Codec<T> {
  return { write: (value) => value, read: (raw) => (fits(raw) ? (raw as T) : malformed(expected)) };
}

export const count = plain<number>('a count', (raw) => Number.isSafeInteger(raw) && (raw as number) >= 0);
export const flag = plain<boolean>('a flag', (raw) => typeof raw === 'boolean');
export const bytes = plain<Uint8Array>('bytes', (raw) => raw instanceof Uint8Array);

export function text(maxLength: number): Codec<string> {
  return plain('text', (raw) => typeof raw === 'string' && raw.length <= maxLength);
}

export function hex(digits: number): Codec<string> {
  return plain('hex', (raw) => typeof raw === 'string' && raw.length === digits && /^[0-9a-f]*$/.test(raw));
}

export const hash: Codec<Hash> = hex(64);

export function oneOf<const T extends string>(...choices: T[]): Codec<T> {
  return plain(choices.join(' or '), (raw) => choices.includes(raw as T));
}

export function optional<T>(codec: Codec<T>): Codec<T | undefined> {
  return {
    write: (value) => (value === undefined ? null : codec.write(value)),
    read: (raw, crypto) => (raw === null ? undefined : codec.read(raw, crypto)),
  };
}

export function list<T>(codec: Codec<T>, maxLength: number): Codec<readonly T[]> {
  return {
    write: (values) => values.map((value) => codec.write(value)),
    read: (raw, crypto) =>
      Array.isArray(raw) && raw.length <= maxLength
        ? raw.map((item) => codec.read(item, crypto))
        : malformed(`a list of at most ${maxLength}`),
  };
}

/** Cuts items into lists that fit `maxLength`. */
export function inLists<T>(items: readonly T[], maxLength: number): T[][] {
  const length = Math.ceil(items.length / maxLength);
  return Array.from({ length }, (_, at) => items.slice(at * maxLength, (at + 1) * maxLength));
}

/** Fields travel as an array, in the order given. */
export function struct<F extends Fields>(fields: F): Codec<Struct<F>> {
  const entries = Object.entries(fields);
  return {
    write: (value) => entries.map(([name, codec]) => codec.write(value[name])),
    read(raw, crypto) {
      if (!Array.isArray(raw) || raw.length !== entries.length) malformed(`${entries.length} fields`);
      const value: Record<string, unknown> = {};
      let index = 0;
      for (const [name, codec] of entries) value[name] = codec.read(raw[index++], crypto);
      return value as Struct<F>;
    },
  };
}

/** Like `struct`, with the name of the case in front. */
export function union<Cases extends Record<string, Fields>>(cases: Cases): Codec<Union<Cases>> {
  const codecs = new Map<unknown, Codec<unknown>>(
    Object.entries(cases).map(([type, fields]) => [type, struct({ type: oneOf(type), ...fields })]),
  );
  return {
    write: (value) => codecs.get(value.type)!.write(value),
    read(raw, crypto) {
      const codec = (Array.isArray(raw) ? codecs.get(raw[0]) : undefined) ?? malformed('a known type');
      return codec.read(raw, crypto) as Union<Cases>;
    },
  };
}

export function mapped<Wire, T>(
  codec: Codec<Wire>,
  read: (wire: Wire, crypto: Crypto) => T,
  write: (value: T) => Wire,
): Codec<T> {
  return {
    write: (value) => codec.write(write(value)),
    read: (raw, crypto) => read(codec.read(raw, crypto), crypto),
  };
}

export function encode<T>(codec: Codec<T>, value: T): Uint8Array {
  return pack(codec.write(value));
}

export function decode<T>(codec: Codec<T>, encoded: Uint8Array, crypto: Crypto): T {
  return codec.read(unpack(encoded), crypto);
}

/** For bytes from others: gives undefined where `read` finds them malformed. */
export function unlessMalformed<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof Malformed) return undefined;
    throw error;
  }
}
