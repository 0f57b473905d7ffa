import type { StandardSchemaV1 } from '@standard-schema/spec';
import { XPaxosError } from '../errors.ts';

export interface Caller {
  readonly id: string;
  readonly role: 'replica' | 'admin' | 'client' | 'read-only';
}

/** All that a handler may know of the world. It is the same on every replica. */
export interface Context {
  /** Agreed time, in milliseconds since 1970. From command to command it never goes back. */
  readonly now: number;
  /** Unique and rising per command. A query sees the latest command's. */
  readonly index: number;
  /** Which life of the cluster this is. With `index` it makes a fencing token. */
  readonly generation: number;
  readonly caller: Caller;
}

type Handler<State, Argument> = (state: State, argument: Argument, context: Context) => unknown;

/** `never` lets a handler with no schema declare its own argument type. */
type Handlers<State> = Record<string, Handler<State, never>>;

type OutputOf<Schema> = Schema extends StandardSchemaV1 ? StandardSchemaV1.InferOutput<Schema> : never;

type Checked<State, Schemas> = { readonly [Name in keyof Schemas]?: Handler<State, OutputOf<Schemas[Name]>> };

type Synchronous<Given> = [Extract<ResultOf<Given[keyof Given]>, PromiseLike<unknown>>] extends [never]
  ? unknown
  : { readonly error: 'A handler must finish at once, and cannot return a promise' };

type ResultOf<Of> = Of extends (...all: never) => infer Result
  ? unknown extends Result
    ? never
    : Result
  : never;

type Declared<Given, State, Schemas> = Given &
  Handlers<NoInfer<State>> &
  Checked<NoInfer<State>, NoInfer<Schemas>> &
  Synchronous<Given>;

/** For a machine that keeps its state itself, such as on disk. Plain state needs neither method. */
export interface OwnStorage<State> {
  /** Must fix what it will yield before its first `await` or `yield`: commands go on while it runs. */
  snapshot?(state: State): AsyncIterable<Uint8Array>;
  /** Replaces whatever is stored by the bytes that `snapshot` yielded, which may be cut differently. */
  restore?(chunks: AsyncIterable<Uint8Array>): State | Promise<State>;
}

export interface Machine<State, Commands, Queries, Schemas = object> extends OwnStorage<State> {
  readonly name: string;
  readonly version: number;
  readonly initial: () => State;
  readonly commands: Commands;
  readonly queries: Queries;
  readonly schemas: Schemas;
  readonly previous?: AnyMachine;
  readonly migrate?: (state: never) => unknown;
}

export type AnyMachine = Machine<unknown, object, object>;

/** Changing the old state in place will do if its type also fits the new one. */
// eslint-disable-next-line @typescript-eslint/no-invalid-void-type -- a body with no `return` gives void
type Migrated<Old, State> = [Old] extends [State] ? State | void : State;

export interface MachineDefinition<
  State,
  Commands,
  Queries,
  Schemas = object,
  Old = never,
> extends OwnStorage<NoInfer<State>> {
  readonly name: string;
  /** 1 by default. */
  readonly version?: number | undefined;
  /** The definition that this one replaces, which runs until the cluster is upgraded. It may have its own. */
  readonly previous?: (AnyMachine & { readonly initial: () => Old }) | undefined;
  /** Turns the state of `previous` into this version's, at the upgrade. Without it the state stays as it is. */
  readonly migrate?: ((state: NoInfer<Old>) => NoInfer<Migrated<Old, State>>) | undefined;
  readonly initial: () => State;
  /** By handler name: a Standard Schema that checks its argument on the replicas, and gives it its type. */
  readonly schemas?: Schemas | undefined;
  readonly commands: Declared<Commands, State, Schemas>;
  readonly queries?: Declared<Queries, State, Schemas> | undefined;
}

export const MAX_NAME_LENGTH = 128;
export const MAX_VERSIONS = 64;
export const RESERVED_NAMES: readonly string[] = ['then', 'toJSON'];

function refuse(problem: string): never {
  throw new XPaxosError('BAD_CONFIG', `The machine is not valid: ${problem}.`);
}

function checkHandlers(field: string, handlers: unknown): void {
  if (typeof handlers !== 'object' || handlers === null) refuse(`"${field}" must be an object of functions`);
  for (const [name, handler] of Object.entries(handlers) as [string, unknown][]) {
    if (typeof handler !== 'function') refuse(`${field}.${name} must be a function`);
    if (RESERVED_NAMES.includes(name)) refuse(`rename ${field}.${name}, which JavaScript calls by itself`);
    if (name.length > MAX_NAME_LENGTH) refuse(`shorten ${field}.${name} to ${MAX_NAME_LENGTH} characters`);
    if (handler.constructor.name === 'AsyncFunction') {
      refuse(`${field}.${name} is async. Handlers must finish at once; do the waiting in the caller`);
    }
  }
}

function checkSchemas(schemas: unknown, names: readonly string[]): void {
  if (typeof schemas !== 'object' || schemas === null) refuse('"schemas" must be an object of schemas');
  for (const [name, schema] of Object.entries(schemas) as [string, Partial<StandardSchemaV1> | null][]) {
    if (!names.includes(name)) refuse(`schemas.${name} is for no command or query. Check its name`);
    if (typeof schema?.['~standard']?.validate !== 'function') {
      refuse(`schemas.${name} must be a Standard Schema, such as one of Zod, Valibot or ArkType`);
    }
  }
}

function checkedPrevious({ name, version, previous, migrate, ...own }: AnyMachine): AnyMachine | undefined {
  if (
    migrate !== undefined &&
    (typeof migrate !== 'function' || migrate.constructor.name === 'AsyncFunction')
  ) {
    refuse('"migrate" must be a function that finishes at once');
  }
  if (previous === undefined) return undefined;
  const given = previous as Partial<AnyMachine> | null;
  if (given?.name !== name) refuse(`"previous" must be an older machine that is also named "${name}"`);
  if (!((given.version ?? 1) < version)) refuse('"version" must be higher than that of "previous"');
  if (!migrate && !own.snapshot !== !given.snapshot) {
    refuse('"previous" stores its state in another way, so "migrate" is needed');
  }
  const checked = defineMachine(previous as MachineDefinition<unknown, object, object>);
  let length = 1;
  for (let older: AnyMachine | undefined = checked; older; older = older.previous) length++;
  if (length > MAX_VERSIONS)
    refuse(`it holds more than ${MAX_VERSIONS} versions. Drop the oldest "previous"`);
  return checked;
}

/** Describes a deterministic state machine. Handlers change `state` in place and return the result. */
export function defineMachine<State, Commands, Queries = object, Schemas = object, Old = never>(
  definition: MachineDefinition<State, Commands, Queries, Schemas, Old>,
): Machine<State, Commands, Queries, Schemas> {
  if (typeof definition !== 'object' || (definition as unknown) === null) {
    refuse('pass an object with "name", "initial" and "commands"');
  }
  const {
    name,
    version = 1,
    initial,
    commands,
    queries = {} as Queries,
    schemas = {} as Schemas,
  } = definition;
  if (typeof name !== 'string' || name === '' || name.length > MAX_NAME_LENGTH) {
    refuse(`"name" must be a string of 1 to ${MAX_NAME_LENGTH} characters`);
  }
  if (!Number.isSafeInteger(version) || version < 1) refuse('"version" must be a whole number from 1');
  if (typeof initial !== 'function') refuse('"initial" must be a function that returns the first state');
  checkHandlers('commands', commands);
  checkHandlers('queries', queries);
  checkSchemas(schemas, Object.keys({ ...commands, ...queries }));
  const ownStorage = [typeof definition.snapshot, typeof definition.restore];
  if (ownStorage.some((type) => type !== 'undefined') && ownStorage.some((type) => type !== 'function')) {
    refuse('give both "snapshot" and "restore" as functions, or neither');
  }
  const machine = { ...definition, name, version, initial, commands, queries, schemas };
  const previous = checkedPrevious(machine as AnyMachine);
  return previous ? { ...machine, previous } : machine;
}
