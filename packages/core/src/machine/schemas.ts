import type { StandardSchemaV1 } from '@standard-schema/spec';
import { Rejection } from '../errors.ts';
import type { AnyMachine, Context } from './define-machine.ts';

const MAX_ISSUES = 16;

export type Handler = (state: unknown, argument: unknown, context: Context) => unknown;

/** A promise is refused, and must not end the process by being rejected later. */
export function finished<T>(result: T | Promise<T>, what: string): T {
  if (!(result instanceof Promise)) return result;
  result.catch(() => undefined);
  throw new TypeError(
    `Cannot use the ${what}'s result: it is a promise. Finish at once, and do the waiting in the caller.`,
  );
}

function parse(schema: StandardSchemaV1, argument: unknown): unknown {
  const result = finished(schema['~standard'].validate(argument), 'schema');
  if (!result.issues) return result.value;
  const issues = result.issues.slice(0, MAX_ISSUES).map(({ message, path = [] }) => ({
    path: path.map((step) => (typeof step === 'object' ? step.key : step)),
    message,
  }));
  throw new Rejection('INVALID_ARGUMENT', { issues });
}

/** The same machine, with each schema's check made part of its handler. */
export function withSchemasApplied(machine: AnyMachine): AnyMachine {
  const schemas = new Map(Object.entries(machine.schemas as Record<string, StandardSchemaV1>));
  const checked = (handlers: object): object =>
    Object.fromEntries(
      Object.entries(handlers as Record<string, Handler>).map(([name, handler]): [string, Handler] => {
        const schema = schemas.get(name);
        if (!schema) return [name, handler];
        return [name, (state, argument, context) => handler(state, parse(schema, argument), context)];
      }),
    );
  const previous = machine.previous && withSchemasApplied(machine.previous);
  return {
    ...machine,
    previous,
    schemas: {},
    commands: checked(machine.commands),
    queries: checked(machine.queries),
  };
}
