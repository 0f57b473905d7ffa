import type { AnyMachine, Context } from '@xpaxos/core';
import { encodeValue, isRejection } from '@xpaxos/core/internal';

/** What a machine was asked and what it answered. Values are fingerprints, which later changes cannot touch. */
export interface Step {
  readonly id: unknown;
  readonly name: string;
  readonly argument: string;
  readonly now: number;
  readonly outcome: string;
}

type Handler = (state: unknown, argument: unknown, context: Context) => unknown;

export const FAILED = 'failed';

export function fingerprint(value: unknown): string {
  if (typeof value === 'number' && value !== 0) return String(value);
  try {
    return `0x${Buffer.from(encodeValue([value])).toString('hex')}`;
  } catch {
    return FAILED;
  }
}

export function outcomeOfThrow(error: unknown): string {
  const details = isRejection(error) ? fingerprint(error.details) : FAILED;
  return isRejection(error) && details !== FAILED ? `rejected ${error.code} ${details}` : FAILED;
}

/** Wraps a machine to take tagged calls and report each step. This is all that the checkers see of a replica. */
export function observe(machine: AnyMachine, onStep: (step: Step) => void): AnyMachine {
  const wrap = (name: string, handler: Handler): Handler => {
    return (state, tagged, context) => {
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
        onStep({ id, name, argument: asked, now: context.now, outcome });
      }
    };
  };
  const wrapAll = (handlers: object): object =>
    Object.fromEntries(
      Object.entries(handlers).map(([name, handler]) => [name, wrap(name, handler as Handler)]),
    );
  return { ...machine, commands: wrapAll(machine.commands), queries: wrapAll(machine.queries) };
}
