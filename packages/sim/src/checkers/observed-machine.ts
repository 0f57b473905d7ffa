import { inspect } from 'node:util';
import type { AnyMachine, Context } from '@xpaxos/core';
import { decodeValue, encodeValue, isRejection } from '@xpaxos/core/internal';
import type { Call, Operation } from './history.ts';

/** What a machine was asked and what it answered. Values are fingerprints, which later changes cannot touch. */
export interface Step {
  readonly id: unknown;
  readonly name: string;
  readonly argument: string;
  readonly now: number;
  readonly outcome: string;
  readonly caller?: string;
  readonly index?: number;
}

export type Handler = (state: unknown, argument: unknown, context: Context) => unknown;

export const FAILED = 'failed';
const READABLE_LENGTH = 200;

export function fingerprint(value: unknown): string {
  if (typeof value === 'number' && value !== 0) return String(value);
  if (typeof value === 'string') return `'${value}'`;
  try {
    const { buffer, byteOffset, length } = encodeValue([value]);
    return `0x${Buffer.from(buffer, byteOffset, length).toString('hex')}`;
  } catch {
    return FAILED;
  }
}

/** Turns the fingerprints in an outcome back into values, for a message. */
export function readable(outcome: string): string {
  const text = outcome.replace(/\b0x([0-9a-f]+)$/, (_, hex: string) => {
    const [value] = decodeValue(Buffer.from(hex, 'hex')) as [unknown];
    return inspect(value, { breakLength: Infinity, depth: 6, maxStringLength: 60 });
  });
  return text.length > READABLE_LENGTH ? `${text.slice(0, READABLE_LENGTH)}…` : text;
}

function outcomeOfThrow(error: unknown): string {
  const details = isRejection(error) ? fingerprint(error.details) : FAILED;
  return isRejection(error) && details !== FAILED ? `rejected ${error.code} ${details}` : FAILED;
}

/** Whether the call got the machine's own answer, be that a failure. */
export function isAnswered({ error }: Call): boolean {
  return !error || isRejection(error) || error.code === 'MACHINE_FAILED';
}

export function outcomeOf({ value, error }: Call): string {
  return error ? outcomeOfThrow(error) : fingerprint(value);
}

export function wrapHandlers(
  machine: AnyMachine,
  wrap: (name: string, handler: Handler, kind: Operation['kind']) => Handler,
): AnyMachine {
  const wrapAll = (handlers: object, kind: Operation['kind']): object =>
    Object.fromEntries(
      Object.entries(handlers).map(([name, handler]) => [name, wrap(name, handler as Handler, kind)]),
    );
  return {
    ...machine,
    previous: machine.previous && wrapHandlers(machine.previous, wrap),
    commands: wrapAll(machine.commands, 'command'),
    queries: wrapAll(machine.queries, 'query'),
  };
}

/** Wraps a machine to take tagged calls and report each step. This is all that the checkers see of a replica. */
export function observe(
  machine: AnyMachine,
  onStep: (step: Step, kind: Operation['kind']) => void,
): AnyMachine {
  return wrapHandlers(machine, (name, handler, kind) => {
    return (state, tagged, context) => {
      // The shipped readers of a log make queries of their own.
      if (kind === 'query' && !Array.isArray(tagged)) return handler(state, tagged, context);
      const [id, argument] = Array.isArray(tagged) ? (tagged as unknown[]) : [];
      const asked = fingerprint(argument);
      let outcome = FAILED;
      try {
        const result = handler(state, argument, context);
        outcome = fingerprint(result);
        return result;
      } catch (error) {
        outcome = outcomeOfThrow(error);
        throw error;
      } finally {
        const { now, index, caller } = context;
        onStep({ id, name, argument: asked, now, outcome, caller: caller.id, index }, kind);
      }
    };
  });
}
