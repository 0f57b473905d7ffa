import type { Bundle } from '../wire/bundle.ts';
import type { Manifest } from '../wire/checkpoint.ts';
import { Documents } from '../wire/msgpack.ts';
import type { MachineId } from '../wire/results.ts';
import type { AnyMachine, Caller } from './define-machine.ts';
import type { ExecutorParts, Thawed } from './executor.ts';
import type { IdTable } from './ids/id-table.ts';
import { MachineHost } from './machine-host.ts';
import { encodeResult, kindIn, nextOperation, OperationKind, ResultKind, type Result } from './operations.ts';
import { Runner, type Ran } from './runner.ts';
import { stateKindOf } from './state-kind.ts';
import type { HeldState } from './state/held-state.ts';
import { definitionAt, firstDefinition, migrated } from './versions.ts';

/** The version of the machine that is in force, with its state. Only the log changes which one that is. */
export class RunningMachine {
  id!: MachineId;
  host!: MachineHost;
  runner!: Runner;
  /** The version that the log, or the checkpoint, began at. Until the first bundle, the newest stands in. */
  began: number | undefined;
  /** Each upgrade that ran a migration, whether or not that succeeded. */
  readonly attempts: { readonly position: number; readonly version: number }[] = [];
  private readonly parts: ExecutorParts;
  private readonly ids: IdTable;

  constructor({ at, ids, state }: Thawed, parts: ExecutorParts) {
    this.parts = parts;
    this.ids = ids;
    this.began = at?.machineVersion;
    this.adopt(checkpointDefinition(parts.machine, at), state, at?.commandCount ?? 0);
  }

  /** The versions that a restart from this checkpoint would run, oldest first. */
  neededAfter(checkpoint: Manifest | undefined): number[] {
    const replayed = this.attempts.filter(({ position }) => position > (checkpoint?.position ?? 0));
    const versions = [checkpoint?.machineVersion ?? this.began ?? [], replayed.map(({ version }) => version)];
    return [...new Set(versions.flat())].sort((a, b) => a - b);
  }

  /** For the log's first bundle. */
  begin(bundle: Bundle, caller: Caller | undefined): void {
    const machine = firstDefinition(this.parts.machine, bundle, caller?.role === 'replica');
    this.began = machine.version;
    if (machine.version === this.id.version) return;
    this.adopt(machine, stateKindOf({ ...this.parts, machine }).initial(), 0);
  }

  /** Gives undefined unless the bundle is an upgrade, which travels alone. */
  upgrade({ contents, operations }: Bundle, caller: Caller, position: number): Ran | undefined {
    if (contents.count !== 1 || kindIn(operations) !== OperationKind.upgrade) return undefined;
    const { kind, argument } = nextOperation(new Documents(operations));
    if (kind !== OperationKind.upgrade || !Number.isSafeInteger(argument)) return undefined;
    const result: Result =
      caller.role === 'admin' ? this.switchTo(argument as number, position) : [ResultKind.unauthorized];
    return { count: 1, results: encodeResult(result) };
  }

  private switchTo(version: number, position: number): Result {
    const { host, parts } = this;
    const from = this.id.version;
    if (version <= from) return [ResultKind.returned, { from, to: from }];
    const machine = definitionAt(parts.machine, version, `The upgrade at position ${position}`);
    this.attempts.push({ position, version });
    let state: HeldState;
    try {
      state = stateKindOf({ ...parts, machine }).migrate(host.state, (old) => migrated(old, from, machine));
    } catch (error) {
      parts.onFailure('migrate', error);
      return [ResultKind.failed];
    }
    this.adopt(machine, state, host.commandCount);
    return [ResultKind.returned, { from, to: version }];
  }

  private adopt(machine: AnyMachine, state: HeldState, commandCount: number): void {
    const { roster, pages, onFailure } = this.parts;
    this.id = { name: machine.name, version: machine.version };
    this.host = new MachineHost(machine, state, commandCount, roster, onFailure);
    this.runner = new Runner(this.host, this.ids, pages);
  }
}

/** The version whose state a checkpoint holds, or the newest if there is none. */
export function checkpointDefinition(machine: AnyMachine, at: Manifest | undefined): AnyMachine {
  return at ? definitionAt(machine, at.machineVersion, `The checkpoint at position ${at.position}`) : machine;
}
