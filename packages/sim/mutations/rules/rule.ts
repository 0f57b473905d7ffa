import type { Property } from '../../src/checkers/violation.ts';
import type { Patch } from '../patch.ts';

/** A rule of the protocol, and how to take it out. It is named for the shortcut that this leaves. */
export interface Rule {
  readonly name: string;
  readonly patches: readonly Patch[];
  /** The test that must fail without it: a file in test/scenarios, and the test's whole name. */
  readonly scenario: readonly [file: string, test: string];
  /** How it must fail. Any other failure shows nothing about the rule. */
  readonly harm: RegExp;
}

export function patch(file: string, find: string, replace: string): Patch {
  return { file: `packages/core/src/${file}.ts`, find, replace };
}

export function violation(...properties: Property[]): RegExp {
  return new RegExp(`^Violation: (${properties.join('|')}): `);
}

/** Replicas applied different logs, or one stopped because the cluster dropped what it had applied. */
export const LOSS = /^Violation: (one-order: |no-rollback: |durability: |no-stop: r\d stopped with ANARCHY)/;
export const NO_ANSWER = /^Violation: progress: call \d+ \(\w+\) got no answer/;
