import type { XPaxosError } from '@xpaxos/core';
import { encodeOperation, OperationKind } from '@xpaxos/core/internal';

export interface Operation {
  readonly kind: 'command' | 'query';
  readonly name: string;
  readonly argument: unknown;
  /** The `id` that a command is made with. All its attempts are one call here, since they must be equal bytes. */
  readonly once?: string | undefined;
}

/** One call, as its caller saw it. */
export interface Call extends Operation {
  readonly id: number;
  /** Calls of one caller must apply in the order that it made them. Undefined if it promises no order. */
  readonly caller: object | undefined;
  /** The id of the key that signed it, if the checkers were told. */
  readonly signedBy: string | undefined;
  /** Moments count the history's events, so that two are never equal. */
  readonly invokedAt: number;
  settledAt: number | undefined;
  value: unknown;
  error: XPaxosError<string> | undefined;
  /** Whether its result came with a READ receipt. */
  wentRoundLog?: boolean;
}

/** Every call that the holder of a key really signed. */
export class History {
  readonly calls: Call[] = [];
  readonly onSettled = new Set<(call: Call) => void>();
  private moments = 0;

  begin(operation: Operation, caller: object | undefined, signedBy?: string): Call {
    const { kind, name, argument, once } = operation;
    const id = this.calls.length;
    const invokedAt = this.moments++;
    const call = {
      kind,
      name,
      argument,
      once,
      id,
      caller,
      signedBy,
      invokedAt,
      settledAt: undefined,
      value: undefined,
      error: undefined,
    };
    this.calls.push(call);
    return call;
  }

  settle(call: Call, value: unknown, error: XPaxosError<string> | undefined): void {
    call.settledAt = this.moments++;
    call.value = value;
    call.error = error;
    for (const listener of this.onSettled) listener(call);
  }
}

/** The call's id travels with its argument, so that it can be recognized wherever it is applied. */
export function encodeCall({
  kind,
  name,
  id,
  argument,
  once,
}: Operation & { readonly id: number }): Uint8Array {
  return encodeOperation(OperationKind[kind], name, [id, argument], once);
}
