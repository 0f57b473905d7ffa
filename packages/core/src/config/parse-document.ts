import * as v from 'valibot';
import { messageOf, XPaxosError } from '../errors.ts';

/** A secret key can end up anywhere: in the wrong field, or where a path was meant. */
export function hideSecrets(text: string): string {
  return text.replace(/-----BEGIN[^]*?(-----END[A-Z ]*-----|$)|[0-9a-f]{48,}/gi, '…');
}

export function badConfig(source: string, problem: string): XPaxosError {
  return new XPaxosError('BAD_CONFIG', hideSecrets(`${source}: ${problem}.`));
}

// The parser's own message quotes its input, so only the position is passed on.
function placeOf(error: unknown, text: string): string {
  const position = / at position (\d+)/.exec(messageOf(error))?.[1];
  if (position === undefined) return '';
  const lines = text.slice(0, Number(position)).split('\n');
  return ` at line ${lines.length}, column ${lines.at(-1)!.length + 1}`;
}

function parseJson(text: string, source: string): unknown {
  if (text.trim() === '') throw badConfig(source, 'it is empty. Put back the file that `xpaxos init` wrote');
  if (text.includes('\0')) {
    throw badConfig(
      source,
      'it is not UTF-8, but probably UTF-16, which `>` writes in Windows PowerShell. Save it as UTF-8',
    );
  }
  try {
    return JSON.parse(text);
  } catch (error) {
    throw badConfig(
      source,
      `it is not valid JSON${placeOf(error, text)}. Look for a stray or missing comma, quote or bracket, ` +
        'remove any comments, and save it as UTF-8',
    );
  }
}

/** Templates and environment variables put numbers in quotes. */
export function unquoted(value: unknown): unknown {
  return typeof value === 'string' && /^\s*\d{1,16}\s*$/.test(value) ? Number(value) : value;
}

/** Takes JSON text or a parsed value, and refuses what cannot be a document of a known version. */
export function readDocument(input: unknown, source: string): object {
  const document = typeof input === 'string' ? parseJson(input.replace(/^\uFEFF/, ''), source) : input;
  if (Object.prototype.toString.call(document) !== '[object Object]') {
    throw badConfig(source, 'it must be a JSON object, as `xpaxos init` writes it');
  }
  const { version } = document as { version?: unknown };
  const number = unquoted(version);
  if (typeof number === 'number' && number > 1) {
    throw badConfig(source, `it has "version" ${number}, and this release reads version 1. Upgrade xpaxos`);
  }
  return document as object;
}

/** An object with these fields and no others. */
export function fields<Entries extends v.ObjectEntries>(
  entries: Entries,
): v.StrictObjectSchema<Entries, (issue: v.StrictObjectIssue) => string> {
  const known = Object.keys(entries).join(', ');
  return v.strictObject(entries, ({ expected }) => {
    if (expected === 'Object') return `must be an object with the fields ${known}`;
    if (expected === 'never') return `is not a known field. Correct or remove it; the fields are ${known}`;
    return 'is missing. Add it';
  });
}

export function hex(digits: number): v.GenericSchema<string> {
  const message = `must be ${digits} hex digits, as \`xpaxos init\` wrote it`;
  return v.pipe(
    v.string(message),
    v.trim(),
    v.regex(new RegExp(`^[0-9a-f]{${digits}}$`, 'i'), message),
    v.toLowerCase(),
  );
}

export const VERSION = v.pipe(v.unknown(), v.transform(unquoted), v.literal(1, 'must be the number 1'));

/** Every schema must bring its own messages: the library's quote the value, which may be a secret. */
export function check<Schema extends v.GenericSchema>(
  schema: Schema,
  document: object,
  source: string,
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, document, { abortEarly: true, message: 'is not valid' });
  if (result.success) return result.output;
  const [{ path = [], message }] = result.issues;
  const field = path.map(({ key }) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`)).join('');
  throw badConfig(source, `${JSON.stringify(field.slice(1, 100))} ${message}`);
}
