import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const inRoot = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const { compilerOptions } = JSON.parse(readFileSync(inRoot('tsconfig.base.json'), 'utf8')) as {
  compilerOptions: { paths: Record<string, [string]> };
};

/** These run the built package in real processes. */
const END_TO_END = ['{packages/node,packages/browser,packages/examples,bench}/test/**/*.test.ts'];

export default defineConfig({
  resolve: {
    alias: Object.entries(compilerOptions.paths).map(([name, [path]]) => ({
      find: new RegExp(`^${name}$`),
      replacement: inRoot(path),
    })),
  },
  test: {
    testTimeout: 60_000,
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['{packages/*,bench}/{src,test}/**/*.test.ts'],
          exclude: END_TO_END,
          // By default one core is left idle, which on two is half.
          maxWorkers: '100%',
        },
      },
      {
        extends: true,
        test: {
          name: 'end-to-end',
          include: END_TO_END,
          globalSetup: 'scripts/build-for-tests.ts',
          testTimeout: 120_000,
          // One cluster at a time and after the rest: a starved replica counts as a faulty one.
          fileParallelism: false,
          sequence: { groupOrder: 1 },
        },
      },
    ],
  },
});
