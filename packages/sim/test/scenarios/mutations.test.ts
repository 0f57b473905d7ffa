// Keeps the list of mutants in step with the source. `pnpm sim:mutate` runs them.
import { readFileSync } from 'node:fs';
import { transformSync } from 'esbuild';
import { expect, test } from 'vitest';
import { applyPatch } from '../../mutations/patch.ts';
import { RULES } from '../../mutations/rules.ts';
import { judge } from '../../mutations/verdict.ts';

const read = (path: string) => readFileSync(new URL(path, import.meta.url), 'utf8');

test.each(RULES)(
  '$name still applies, compiles and has its scenario',
  ({ patches, scenario: [file, name] }) => {
    for (const patch of patches)
      transformSync(applyPatch(read(`../../../../${patch.file}`), patch), { loader: 'ts' });
    expect(read(`${file}.test.ts`)).toContain(name);
  },
);

test('a patch ignores white space, and must match exactly once', () => {
  const patch = { file: 'a.ts', find: 'f(a, b)', replace: '$&' };
  expect(applyPatch('x = f(\n  a,b\n);', patch)).toBe('x = $&;');
  expect(() => applyPatch('f(a, c)', patch)).toThrow(/0 times/);
  expect(() => applyPatch('f(a, b); f(a, b)', patch)).toThrow(/2 times/);
});

test('only the expected harm catches a mutant', () => {
  const rule = RULES.find(({ name }) => name === 'no-wait')!;
  const error = 'Violation: one-order: r2 applied another call';
  expect(judge(rule, { state: 'failed', error }).isCaught).toBe(true);
  expect(judge(rule, { state: 'not run', error }).isCaught).toBe(false);
  expect(judge(rule, { state: 'passed' }).isCaught).toBe(false);
  const crash = 'Violation: no-stop: r2 stopped with INTERNAL: TypeError';
  expect(judge(rule, { state: 'failed', error: crash }).isCaught).toBe(false);
});
