import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';
import { ruleNamed, type Rule } from '../../../sim/mutations/rules.ts';

export interface Options {
  readonly minutes: number;
  readonly seed: number;
  readonly without: Rule | undefined;
  readonly maySkip: boolean;
}

export function parseOptions(args: string[]): Options {
  const { values } = parseArgs({
    args,
    options: {
      minutes: { type: 'string', default: '1' },
      seed: { type: 'string', default: String(randomInt(1e9)) },
      without: { type: 'string' },
      'may-skip': { type: 'boolean', default: false },
    },
  });
  const minutes = Number(values.minutes);
  if (!Number.isFinite(minutes) || minutes < 0.25) throw new Error('--minutes must be a number from 0.25.');
  if (!/^\d{1,15}$/.test(values.seed)) throw new Error('--seed must be a whole number of up to 15 digits.');
  const without = values.without === undefined ? undefined : ruleNamed(values.without);
  return { minutes, seed: Number(values.seed), without, maySkip: values['may-skip'] };
}
