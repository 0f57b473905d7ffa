import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const inRoot = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const { compilerOptions } = JSON.parse(readFileSync(inRoot('tsconfig.base.json'), 'utf8')) as {
  compilerOptions: { paths: Record<string, [string]> };
};

/** These run the built package in real processes. */
const END_TO_END = ['{packages/node,packages/browser,packages/examples,bench}/test/**/*.test.ts'];

/** Those of them that put no load on their clusters, and mostly wait. They run two at a time. */
const LIGHT = [
  'packages/node/test/{cli,docs-checks,embedded,errors,machines,secrets,shared-server,stored-data,types,upgrade}.test.ts',
  'packages/examples/test/{page,stories}.test.ts',
  '{packages/browser,bench}/test/**/*.test.ts',
];
const withProcesses = { globalSetup: 'scripts/build-for-tests.ts', testTimeout: 120_000 };

/** No clock decides their outcome, so `.ci/run` gives them only the CPU that the other tests leave idle. */
const UNTIMED = {
  core: ['packages/{core,crypto,sim}/{src,test}/**/*.test.ts'],
  baselines: ['packages/baselines/test/**/*.test.ts'],
};
// By default one core is left idle, which on two is half.
const maxWorkers = '100%';

export default defineConfig({
  resolve: {
    alias: Object.entries(compilerOptions.paths).map(([name, [path]]) => ({
      find: new RegExp(`^${name}$`),
      replacement: inRoot(path),
    })),
  },
  test: {
    testTimeout: 60_000,
    expect: { poll: { timeout: 20_000 } },
    projects: [
      ...Object.entries(UNTIMED).map(([name, include]) => ({
        extends: true as const,
        test: {
          name: `untimed-${name}`,
          include,
          maxWorkers,
          testTimeout: 600_000,
          // Files share their loaded and optimized code, except where they mock modules.
          isolate: name === 'baselines',
        },
      })),
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['{packages/*,bench}/{src,test}/**/*.test.ts'],
          exclude: [...END_TO_END, ...Object.values(UNTIMED).flat()],
          maxWorkers,
        },
      },
      {
        extends: true,
        test: { ...withProcesses, name: 'light', include: LIGHT, maxWorkers: 2, sequence: { groupOrder: 1 } },
      },
      {
        extends: true,
        test: {
          ...withProcesses,
          name: 'end-to-end',
          include: END_TO_END,
          exclude: LIGHT,
          // One cluster at a time and after the rest: a starved replica counts as a faulty one.
          fileParallelism: false,
          sequence: { groupOrder: 2 },
        },
      },
    ],
  },
});
