import { XPaxosError } from '@xpaxos/core';

// A value that JSON lacks is written as an object with one tag, the same way in arguments and results.

function refuse(problem: string): never {
  throw new XPaxosError('UNSUPPORTED_VALUE', `The argument ${problem}.`);
}

function textOf(content: unknown, form: RegExp): string {
  if (typeof content !== 'string' || !form.test(content)) throw new TypeError();
  return content;
}

function listOf(content: unknown): unknown[] {
  if (!Array.isArray(content)) throw new TypeError();
  return content;
}

function pairsOf(content: unknown): [unknown, unknown][] {
  return listOf(content).map((pair) => {
    if (listOf(pair).length !== 2) throw new TypeError();
    return pair as [unknown, unknown];
  });
}

function dateOf(content: unknown): Date {
  const text = textOf(content, /^([+-]\d\d)?\d{4}-\d\d-\d\d(T[\d:.]+(Z|[+-]\d\d:\d\d))?$/);
  const day = text.split('T')[0]!;
  // Date would roll 30 February over into March.
  if (!new Date(day).toISOString().startsWith(day) || Number.isNaN(Date.parse(text))) throw new TypeError();
  return new Date(text);
}

const BASE64 = /^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/;

const TAGS = new Map<string, [example: string, read: (content: unknown) => unknown]>([
  ['$bigint', ['"123"', (content) => BigInt(textOf(content, /^-?\d+$/))]],
  ['$number', ['"NaN"', (content) => Number(textOf(content, /^(NaN|-?Infinity|-0|-?\d(\.\d+)?e\+\d+)$/))]],
  ['$bytes', ['"AQID"', (content) => new Uint8Array(Buffer.from(textOf(content, BASE64), 'base64'))]],
  ['$date', ['"2030-01-31T12:00:00Z"', dateOf]],
  ['$map', ['[["key",1]]', (content) => new Map(pairsOf(content))]],
  ['$set', ['[1,2]', (content) => new Set(listOf(content))]],
  ['$object', ['[["$set",1]]', (content): unknown => Object.fromEntries(pairsOf(content))]],
  ['$undefined', ['true', () => undefined]],
]);

function tagOf(object: object): string | undefined {
  const [key, ...others] = Object.keys(object);
  return key !== undefined && others.length === 0 && TAGS.has(key) ? key : undefined;
}

function mapValues(object: object, convert: (value: unknown) => unknown): Record<string, unknown> {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, convert(value)]));
}

function untag(json: unknown): unknown {
  if (typeof json !== 'object' || json === null) return json;
  if (Array.isArray(json)) return json.map(untag);
  const object = mapValues(json, untag);
  const tag = tagOf(object);
  if (tag === undefined) return object;
  const [example, read] = TAGS.get(tag)!;
  try {
    return read(object[tag]);
  } catch {
    refuse(`has a malformed ${tag}. Write it like {"${tag}":${example}}`);
  }
}

function tag(value: unknown): unknown {
  if (value === undefined) return { $undefined: true };
  if (typeof value === 'bigint') return { $bigint: String(value) };
  if (Object.is(value, -0)) return { $number: '-0' };
  if (typeof value === 'number' && !Number.isFinite(value)) return { $number: String(value) };
  // As bare digits it would be refused when given back as an argument.
  if (Number.isInteger(value) && !Number.isSafeInteger(value))
    return { $number: (value as number).toExponential() };
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(tag);
  if (value instanceof Uint8Array) return { $bytes: Buffer.from(value).toString('base64') };
  if (value instanceof Date) return { $date: value.toJSON() };
  if (value instanceof Map) return { $map: tag([...value]) };
  if (value instanceof Set) return { $set: tag([...value]) };
  return tagOf(value) === undefined ? mapValues(value, tag) : { $object: tag(Object.entries(value)) };
}

function refuseRounding(json: string): void {
  for (const [token] of json.matchAll(/"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g)) {
    if (/^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token))) {
      refuse(
        `holds ${token}, which is too large for an exact number. Write {"$bigint":"${token}"} for a bigint`,
      );
    }
    if (Math.abs(Number(token)) === Infinity)
      refuse(`holds ${token}, which is too large for a number. Quote it`);
  }
}

/** Reads JSON. Text that does not look like JSON is a string. */
export function parseArgument(text: string): unknown {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    if (!/^\s*["[{]/.test(text)) return text;
    refuse(`starts like JSON but is not valid. Put it in single quotes for the shell, like '{"from":"a"}'`);
  }
  refuseRounding(text);
  return untag(json);
}

/** One line of JSON. No result is `null`. */
export function formatResult(result: unknown): string {
  return JSON.stringify(tag(result ?? null));
}
