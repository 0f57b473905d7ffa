import type { Source } from '../client/source.ts';
import { watchQuery } from '../client/watch.ts';
import type { AnyMachine } from '../machine/define-machine.ts';
import { encodeOperation, OperationKind } from '../machine/operations.ts';
import { callsOf, command, query } from './calls.ts';
import { BaseHandle, type HandleParts } from './handle.ts';
import { badOption, checkOptions, isLocal } from './options.ts';
import type { Client, WatchOptions } from './types.ts';
import { upgradeMachine } from './upgrade.ts';
import { iterate } from './waiting.ts';

function watch(
  source: Source,
  name: unknown,
  argument: unknown,
  options?: WatchOptions,
): AsyncIterable<unknown> {
  checkOptions(options, ['signal', 'consistency']);
  if (typeof name !== 'string') throw badOption('name', 'the name of a query');
  const operation = encodeOperation(OperationKind.query, name, argument);
  const flow = watchQuery(source, { name, operation, mayBeLocal: isLocal(options) });
  return iterate(source.core, { timeoutMs: Infinity, signal: options?.signal }, flow, (value) => value);
}

/** A handle on the application's own machine. */
export class MachineHandle<Machine extends AnyMachine> extends BaseHandle implements Client<Machine> {
  readonly commands: Client<Machine>['commands'];
  readonly queries: Client<Machine>['queries'];
  readonly watch: Client<Machine>['watch'];
  readonly upgrade: Client<Machine>['upgrade'];

  constructor(parts: HandleParts) {
    super(parts);
    this.commands = callsOf(parts.source, command) as this['commands'];
    this.queries = callsOf(parts.source, query) as this['queries'];
    this.watch = watch.bind(undefined, parts.source) as this['watch'];
    this.upgrade = upgradeMachine.bind(undefined, parts.source.core);
  }
}
