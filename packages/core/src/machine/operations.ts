import { unlessMalformed } from '../wire/codec.ts';
import { Documents } from '../wire/msgpack.ts';
import { encodeValue, encodeValueToScratch, nextValue } from '../wire/values.ts';

/** A no-op changes nothing; its receipt shows that the cluster can commit. */
export const OperationKind = { command: 0, query: 1, noop: 2 } as const;
export type OperationKind = (typeof OperationKind)[keyof typeof OperationKind];

/** A failure has a code and no text: text can differ between replicas, and results must not. */
export const ResultKind = {
  returned: 0,
  rejected: 1,
  failed: 2,
  unknownName: 3,
  tooLarge: 4,
  idConflict: 5,
  unauthorized: 6,
} as const;

export type Result =
  | readonly [kind: typeof ResultKind.returned, value: unknown]
  | readonly [kind: typeof ResultKind.rejected, code: string, details: unknown]
  | readonly [kind: (typeof ResultKind)[Exclude<keyof typeof ResultKind, 'returned' | 'rejected'>]];

/** As a client sent it, so nothing is known of its parts. */
export interface Operation {
  readonly kind: unknown;
  readonly name: unknown;
  readonly argument: unknown;
  /** For a command with an id. */
  readonly once: { readonly id: string; readonly encoded: Uint8Array } | undefined;
}

export function encodeOperation(
  kind: OperationKind,
  name: string,
  argument: unknown,
  id?: string,
): Uint8Array {
  return encodeValue(id === undefined ? [kind, name, argument] : [kind, name, id, argument], 'argument');
}

/** Of an operation or a result that was encoded here. It follows the array's length and tag. */
export function kindIn(encoded: Uint8Array): number {
  return encoded[2]!;
}

/** What is malformed comes back as an operation of no kind. */
export function nextOperation(documents: Documents, bytes: Uint8Array): Operation {
  const start = documents.offset;
  const decoded = unlessMalformed(() => nextValue(documents));
  const parts = Array.isArray(decoded) ? (decoded as unknown[]) : [];
  const [kind, name, third] = parts;
  if (parts.length !== 4 || kind !== OperationKind.command || typeof third !== 'string') {
    return { kind, name, argument: third, once: undefined };
  }
  const encoded = bytes.subarray(start, documents.offset);
  return { kind, name, argument: parts[3], once: { id: third, encoded } };
}

/** The result is good only until the next encoding. */
export function encodeResult(result: Result): Uint8Array {
  return encodeValueToScratch(result, 'result');
}

/** For certified bytes only, which a correct replica made. */
export function decodeResults(encoded: Uint8Array): Result[] {
  const documents = new Documents(encoded);
  const results: Result[] = [];
  while (!documents.isAtEnd) results.push(nextValue(documents) as Result);
  return results;
}
