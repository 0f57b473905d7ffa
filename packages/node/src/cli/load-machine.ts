import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { badConfig, logMachine, type AnyMachine } from '@xpaxos/core';
import { printable } from './output.ts';

const EXAMPLES = ['counter', 'kv', 'locks'] as const;

export const BUILT_IN_NAMES = ['log', ...EXAMPLES].join(', ');

/** What to give as `--machine` for the machine that status calls `name`. */
export function machineOptionFor(name: string | undefined): string {
  if (name === undefined) return "<the cluster's>";
  if (name === logMachine.name) return 'log';
  return EXAMPLES.find((example) => example === name) ?? `<the module of ${printable(name)}>`;
}

async function importMachine(path: string): Promise<AnyMachine> {
  const source = `The machine file ${path}`;
  let exported: { default?: AnyMachine };
  try {
    exported = (await import(pathToFileURL(path).href)) as typeof exported;
  } catch (error) {
    throw badConfig(source, `it failed to load (${String(error)}). Run it with node to see where`);
  }
  if (exported.default) return exported.default;
  throw badConfig(source, 'it has no default export. Write `export default defineMachine({ … })`');
}

export async function loadMachine(nameOrPath: string): Promise<AnyMachine> {
  if (nameOrPath === 'log' || nameOrPath === logMachine.name) return logMachine;
  const example = EXAMPLES.find((name) => name === nameOrPath);
  // Loaded late, so that no other command pays for them.
  if (example) return (await import('@xpaxos/examples'))[example];
  if (existsSync(nameOrPath)) return await importMachine(nameOrPath);
  throw badConfig(
    `--machine ${nameOrPath}`,
    `there is no such file or built-in machine. Give ${BUILT_IN_NAMES}, or the path of a JavaScript module`,
  );
}
