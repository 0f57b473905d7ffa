import { unlessMalformed } from '../wire/codec.ts';
import { Documents, type Packer } from '../wire/msgpack.ts';
import { addValue, encodeValue, enterArray, nextResult, readValue } from '../wire/values.ts';

/** A no-op changes nothing; its receipt shows that the cluster can commit. */
export const OperationKind = { command: 0, query: 1, noop: 2, upgrade: 3 } as const;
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

/** An argument that was checked, for a command that would only encode it again. */
export class Encoded {
  readonly bytes: Uint8Array;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
  }
}

const MALFORMED: Operation = { kind: undefined, name: undefined, argument: undefined, once: undefined };

export function encodeOperation(
  kind: OperationKind,
  name: string,
  argument: unknown,
  id?: string,
): Uint8Array {
  return encodeValue(id === undefined ? [kind, name, argument] : [kind, name, id, argument], 'argument');
}

export function encodeNoop(): Uint8Array {
  return encodeOperation(OperationKind.noop, '', undefined);
}

/** Of an operation or a result that was encoded here. It follows the array's length and tag. */
export function kindIn(encoded: Uint8Array): number {
  return encoded[2]!;
}

/** What is malformed comes back as an operation of no kind. The argument of `verbatimCommand` stays `Encoded`. */
export function nextOperation(documents: Documents, verbatimCommand?: string): Operation {
  return unlessMalformed(() => readOperation(documents, verbatimCommand)) ?? MALFORMED;
}

function readOperation(documents: Documents, verbatimCommand: string | undefined): Operation {
  const start = documents.offset;
  const parts = enterArray(documents);
  if (parts !== 3 && parts !== 4) documents.refuse('an operation has three or four parts');
  const kind = documents.leaf();
  const name = readValue(documents, 1, false);
  const id = parts === 4 ? readValue(documents, 1, false) : '';
  if (typeof id !== 'string' || (parts === 4 && kind !== OperationKind.command))
    return documents.refuse('an id is text, and only for a command');
  const argumentStart = documents.offset;
  const isVerbatim = kind === OperationKind.command && typeof name === 'string' && name === verbatimCommand;
  const value = readValue(documents, 1, !isVerbatim);
  const argument = isVerbatim ? new Encoded(documents.since(argumentStart)) : value;
  return { kind, name, argument, once: parts === 4 ? { id, encoded: documents.since(start) } : undefined };
}

export function encodeResult(result: Result): Uint8Array {
  return encodeValue(result, 'result');
}

export function addResult(results: Packer, result: Result): void {
  addValue(results, result, 'result');
}

/** For certified bytes only, which a correct replica made. */
export function decodeResults(encoded: Uint8Array): Result[] {
  const documents = new Documents(encoded);
  const results: Result[] = [];
  while (!documents.isAtEnd) results.push(nextResult(documents) as Result);
  return results;
}
