import { CHECKPOINTS } from './rules/checkpoints.ts';
import { MEMBERS } from './rules/members.ts';
import { PAGES } from './rules/pages.ts';
import { PROGRESS } from './rules/progress.ts';
import { CALLS, READS } from './rules/reads.ts';
import type { Rule } from './rules/rule.ts';
import { ACCUSATIONS, SIGNATURES } from './rules/signatures.ts';
import { FINALITY, TAILS, WAITING } from './rules/view-changes.ts';

export type { Rule };

export const RULES: readonly Rule[] = [
  ...FINALITY,
  ...WAITING,
  ...TAILS,
  ...SIGNATURES,
  ...ACCUSATIONS,
  ...PROGRESS,
  ...CHECKPOINTS,
  ...READS,
  ...CALLS,
  ...PAGES,
  ...MEMBERS,
];

export function ruleNamed(name: string): Rule {
  const rule = RULES.find((each) => each.name === name);
  if (rule) return rule;
  throw new Error(`There is no rule "${name}". Use one of: ${RULES.map((each) => each.name).join(', ')}.`);
}
