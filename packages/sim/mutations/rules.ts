import type { Patch } from './patch.ts';

/** A rule of the protocol, and how to take it out. It is named for the shortcut that this leaves. */
export interface Rule {
  readonly name: string;
  readonly patches: readonly Patch[];
}

function patch(file: string, find: string, replace: string): Patch {
  return { file: `packages/core/src/${file}.ts`, find, replace };
}

export const RULES: readonly Rule[] = [
  {
    name: 'ignore-tails',
    patches: [patch('protocol/select-log', 'tail: [...followed, ...extension]', 'tail: []')],
  },
  {
    name: 'no-wait',
    patches: [patch('protocol/view-change', 'private hasWaited = false;', 'private hasWaited = true;')],
  },
];
