import { Documents } from '../wire/msgpack.ts';
import { encodeValue, encodeValueToScratch, nextValue } from '../wire/values.ts';

/** A no-op changes nothing; its receipt shows that the cluster can commit. */
export const OperationKind = { command: 0, query: 1, noop: 2 } as const;
export type OperationKind = (typeof OperationKind)[keyof typeof OperationKind];

/** A failure has a code and no text: text can differ between replicas, and results must not. */
export const ResultKind = { returned: 0, rejected: 1, failed: 2, unknownName: 3, tooLarge: 4 } as const;

export type Result =
  | readonly [kind: typeof ResultKind.returned, value: unknown]
  | readonly [kind: typeof ResultKind.rejected, code: string, details: unknown]
  | readonly [kind: typeof ResultKind.failed | typeof ResultKind.unknownName | typeof ResultKind.tooLarge];

export function encodeOperation(kind: OperationKind, name: string, argument: unknown): Uint8Array {
  return encodeValue([kind, name, argument], 'argument');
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
