import type { Rule } from './rules.ts';
import type { Outcome } from './run-scenarios.ts';

export interface Verdict {
  readonly isCaught: boolean;
  readonly text: string;
}

/** A mutant is caught only by the harm that its rule is there to prevent. */
export function judge({ harm }: Pick<Rule, 'harm'>, outcome: Outcome): Verdict {
  if (outcome.state === 'passed') return { isCaught: false, text: 'SURVIVED' };
  if (outcome.state === 'not run') return { isCaught: false, text: `NOT RUN: ${outcome.error}` };
  if (!harm.test(outcome.error))
    return { isCaught: false, text: `FAILED FOR ANOTHER REASON: ${outcome.error}` };
  return { isCaught: true, text: outcome.error.replace(/^\w+: /, '').split('. ')[0]! };
}
