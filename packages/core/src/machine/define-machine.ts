import { XPaxosError } from '../errors.ts';

export interface Caller {
  readonly id: string;
  readonly role: 'replica' | 'admin' | 'client';
}

/** All that a handler may know of the world. It is the same on every replica. */
export interface Context {
  /** Agreed time, in milliseconds since 1970. It never goes back. */
  readonly now: number;
  /** Unique and rising per command. A query sees the latest command's. */
  readonly index: number;
  readonly caller: Caller;
}

// `never` lets each handler declare its own argument type.
export type Handlers<State> = Record<string, (state: State, argument: never, context: Context) => unknown>;

/** For a machine that keeps its state itself, such as on disk. Plain state needs neither method. */
export interface OwnStorage<State> {
  /** Must fix what it will yield before its first `await` or `yield`: commands go on while it runs. */
  snapshot?(state: State): AsyncIterable<Uint8Array>;
  /** Replaces whatever is stored by the bytes that `snapshot` yielded, which may be cut differently. */
  restore?(chunks: AsyncIterable<Uint8Array>): State | Promise<State>;
}

export interface Machine<State, Commands, Queries> extends OwnStorage<State> {
  readonly name: string;
  readonly version: number;
  readonly initial: () => State;
  readonly commands: Commands;
  readonly queries: Queries;
}

export type AnyMachine = Machine<unknown, object, object>;

export interface MachineDefinition<State, Commands, Queries> extends OwnStorage<NoInfer<State>> {
  readonly name: string;
  /** 1 by default. */
  readonly version?: number;
  readonly initial: () => State;
  readonly commands: Commands & Handlers<NoInfer<State>>;
  readonly queries?: Queries & Handlers<NoInfer<State>>;
}

export const MAX_NAME_LENGTH = 128;

function refuse(problem: string): never {
  throw new XPaxosError('BAD_CONFIG', `The machine is not valid: ${problem}.`);
}

function checkHandlers(field: string, handlers: unknown): void {
  if (typeof handlers !== 'object' || handlers === null) refuse(`"${field}" must be an object of functions`);
  for (const [name, handler] of Object.entries(handlers) as [string, unknown][]) {
    if (typeof handler !== 'function') refuse(`${field}.${name} must be a function`);
    if (name === 'then') refuse(`rename ${field}.then, which would make "${field}" look like a promise`);
    if (name.length > MAX_NAME_LENGTH) refuse(`shorten ${field}.${name} to ${MAX_NAME_LENGTH} characters`);
    if (handler.constructor.name === 'AsyncFunction') {
      refuse(`${field}.${name} is async. Handlers must finish at once; do the waiting in the caller`);
    }
  }
}

/** Describes a deterministic state machine. Handlers change `state` in place and return the result. */
export function defineMachine<State, Commands, Queries = object>(
  definition: MachineDefinition<State, Commands, Queries>,
): Machine<State, Commands, Queries> {
  if (typeof definition !== 'object' || (definition as unknown) === null) {
    refuse('pass an object with "name", "initial" and "commands"');
  }
  const { name, version = 1, initial, commands, queries = {} as Queries } = definition;
  if (typeof name !== 'string' || name === '' || name.length > MAX_NAME_LENGTH) {
    refuse(`"name" must be a string of 1 to ${MAX_NAME_LENGTH} characters`);
  }
  if (!Number.isSafeInteger(version) || version < 1) refuse('"version" must be a whole number from 1');
  if (typeof initial !== 'function') refuse('"initial" must be a function that returns the first state');
  checkHandlers('commands', commands);
  checkHandlers('queries', queries);
  const ownStorage = [typeof definition.snapshot, typeof definition.restore];
  if (ownStorage.some((type) => type !== 'undefined') && ownStorage.some((type) => type !== 'function')) {
    refuse('give both "snapshot" and "restore" as functions, or neither');
  }
  return { ...definition, name, version, initial, commands, queries };
}
