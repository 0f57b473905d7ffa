import { XPaxosError } from '../errors.ts';
import type { Bundle } from '../wire/bundle.ts';
import type { AnyMachine } from './define-machine.ts';
import { finished } from './schemas.ts';

interface Chained {
  readonly version?: number;
  readonly previous?: Chained;
}

/** Those that the code holds, oldest first. */
export function versionsOf(machine: Chained | undefined): number[] {
  return machine?.version === undefined ? [] : [...versionsOf(machine.previous), machine.version];
}

export function describeVersions(versions: readonly number[]): string {
  return `version${versions.length === 1 ? '' : 's'} ${versions.join(', ')}`;
}

/** Whoever lacks a version must stop: any result that it gave would be taken for divergence. */
export function definitionAt(machine: AnyMachine, version: number, neededBy: string): AnyMachine {
  for (let held: AnyMachine | undefined = machine; held; held = held.previous) {
    if (held.version === version) return held;
  }
  const remedy =
    version > machine.version
      ? 'Start it with the newer code.'
      : `Start it with version ${version} among "previous", and keep that until "xpaxos status" shows that no replica needs it.`;
  throw new XPaxosError(
    'MACHINE_MISMATCH',
    `${neededBy} needs version ${version} of the machine ${JSON.stringify(machine.name)}, ` +
      `and this replica's code holds only ${describeVersions(versionsOf(machine))}. ${remedy}`,
  );
}

/** A log's first bundle decides, so every replica finds the same version whatever code it holds. */
export function firstDefinition(
  machine: AnyMachine,
  { contents }: Bundle,
  isFromReplica: boolean,
): AnyMachine {
  const named = contents.kind === 'begin' && isFromReplica ? contents.version : undefined;
  return definitionAt(machine, named ?? 1, 'The beginning of the log');
}

/** Takes a state of the older version `from` through every `migrate` up to that of `target`. */
export function migrated(state: unknown, from: number, target: AnyMachine): unknown {
  if (target.version === from) return state;
  const before = migrated(state, from, target.previous!);
  const after = finished(target.migrate?.(before as never), 'migration');
  if (after !== undefined) return after;
  if (!target.snapshot === !target.previous!.snapshot) return before;
  throw new TypeError(
    'The two versions store their state differently, so "migrate" must return the new one.',
  );
}
