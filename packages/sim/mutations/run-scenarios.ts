import { createVitest, resolveConfig, type Vite } from 'vitest/node';
import { applyPatch, literal, patchesFor, type Patch } from './patch.ts';
import type { Rule } from './rules.ts';

export type Outcome =
  | { readonly state: 'passed' }
  | { readonly state: 'failed'; readonly error: string }
  /** The test does not exist, or its file could not be loaded. */
  | { readonly state: 'not run'; readonly error: string };

function fileOf({ scenario: [file] }: Rule): string {
  return `packages/sim/test/scenarios/${file}.test.ts`;
}

function patching(patches: readonly Patch[]): Vite.Plugin {
  return {
    name: 'mutation',
    enforce: 'pre',
    transform: (source, path) => patchesFor(path, patches).reduce(applyPatch, source),
  };
}

function firstLine({ name = 'Error', message }: { name?: string; message: string }): string {
  return `${name}: ${message.split('\n')[0]!}`;
}

/** Runs each rule's scenario on source that is patched as it is loaded. The working directory must be the root. */
export async function runScenarios(rules: readonly Rule[], patches: readonly Patch[]): Promise<Outcome[]> {
  const testNamePattern = new RegExp(`^(${rules.map(({ scenario }) => literal(scenario[1])).join('|')})$`);
  // The project's own configuration knows where our packages are.
  const { alias } = (await resolveConfig()).viteConfig.resolve;
  const vitest = await createVitest(
    'test',
    {
      config: false,
      watch: false,
      reporters: [{}],
      include: rules.map(fileOf),
      testNamePattern,
      testTimeout: 60_000,
    },
    { plugins: [patching(patches)], resolve: { alias } },
  );
  try {
    const { testModules } = await vitest.start();
    return rules.map((rule): Outcome => {
      const module = testModules.find(({ moduleId }) => moduleId.endsWith(fileOf(rule)));
      const tests = [...(module?.children.allTests() ?? [])];
      const result = tests.find(({ fullName }) => fullName === rule.scenario[1])?.result();
      if (result?.state === 'passed') return { state: 'passed' };
      if (result?.state === 'failed') return { state: 'failed', error: firstLine(result.errors[0]!) };
      return { state: 'not run', error: module?.errors().map(firstLine)[0] ?? 'there is no such test' };
    });
  } finally {
    await vitest.close();
  }
}
