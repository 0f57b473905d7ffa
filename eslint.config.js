import { builtinModules } from 'node:module';
import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

const TESTS = ['**/*.test.ts', '**/test/**'];
const PACKAGES = 'baselines|browser|chaos|core|crypto|examples|fuzz|node|sim|storage-fs|testing|transport-ws';

const NODE = {
  regex: `^(node:|(${builtinModules.join('|')})$)`,
  message: 'This code runs in browsers: reach the outside through a port.',
};
const NODE_SOCKETS = { regex: '^(ws$|\\.\\./node/)', message: NODE.message };
const SIBLING_BY_PATH = {
  regex: `^(\\.\\./)+(packages/)?(${PACKAGES}|bench)/(src|test)/`,
  message: 'Import another package by its name.',
};
const ABOVE_PROTOCOL = {
  regex: '^(\\.\\./)+((runtime|client|api)/|(index|internal)\\.ts$)',
  message: 'The protocol takes inputs and returns data; it knows nothing of what drives it.',
};

/** Refuses each of our packages and entry points that is not listed. */
function ours(...allowed) {
  return {
    regex: `^(?!(${allowed.join('|')})$)(@xpaxos/|xpaxos($|/))`,
    message: `Of our packages, this one may import ${allowed.join(', ') || 'none'}.`,
  };
}

function boundary(folder, ...patterns) {
  return {
    files: [`${folder}/**`],
    ignores: TESTS,
    rules: { 'no-restricted-imports': ['error', { patterns: [SIBLING_BY_PATH, ...patterns] }] },
  };
}

const refuseGlobals = (names, message) => names.map((name) => ({ name, message }));
const NODE_GLOBALS = refuseGlobals(['Buffer', 'process', 'global', 'require', 'setImmediate'], NODE.message);
const PURE = 'The protocol is synchronous and deterministic: time and randomness are its inputs.';

export default defineConfig(
  { ignores: ['dist', '.build'] },
  js.configs.recommended,
  {
    files: ['**/*.{js,mjs}'],
    languageOptions: { globals: { console: 'readonly', process: 'readonly' } },
  },
  {
    files: ['**/*.ts'],
    ignores: TESTS,
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: {
      parserOptions: {
        project: ['tsconfig.json', 'tsconfig.browser.json'],
        tsconfigRootDir: import.meta.dirname,
      },
    },
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': [
        'error',
        { ignoreArrowShorthand: true, ignoreVoidReturningFunctions: true },
      ],
      '@typescript-eslint/no-non-null-assertion': 'off',
      '@typescript-eslint/no-unnecessary-type-parameters': 'off',
      '@typescript-eslint/no-unnecessary-condition': [
        'error',
        { allowConstantLoopConditions: 'only-allowed-literals' },
      ],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
    },
  },
  {
    files: TESTS.map((pattern) => [pattern, '**/*.ts']),
    extends: [tseslint.configs.recommended],
  },
  {
    files: ['**/*.ts'],
    rules: {
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },

  boundary('packages/core', NODE, ours()),
  boundary('packages/core/src/protocol', NODE, ours(), ABOVE_PROTOCOL),
  boundary('packages/{crypto,storage-fs,transport-ws}', ours('@xpaxos/core')),
  boundary('packages/transport-ws/src/{links,browser}', NODE, NODE_SOCKETS, ours('@xpaxos/core')),
  boundary('packages/browser', NODE, ours('@xpaxos/(core|core/public|transport-ws/browser)', 'xpaxos/noble')),
  boundary('packages/examples', ours('xpaxos', 'xpaxos/noble')),
  boundary(
    'packages/node',
    ours(
      '@xpaxos/(core|core/backup|core/public|crypto|examples|examples/local-cluster|storage-fs|transport-ws)',
    ),
  ),
  boundary('packages/sim', ours('@xpaxos/(core|core/internal|crypto)')),
  boundary(
    'packages/baselines',
    ours(
      '@xpaxos/(core|core/internal|crypto|node/heap-headroom|node/new-cluster|sim/kit|storage-fs|transport-ws)',
    ),
  ),
  boundary('packages/baselines/src/{paxos,pbft,shared,zyzzyva}', NODE, ours('@xpaxos/(core|core/internal)')),
  boundary('packages/testing', ours('@xpaxos/(core|crypto|node/new-cluster|sim)')),
  {
    files: ['packages/{core,browser}/src/**', 'packages/transport-ws/src/{links,browser}/**'],
    ignores: TESTS,
    rules: { 'no-restricted-globals': ['error', ...NODE_GLOBALS] },
  },
  {
    files: ['packages/core/src/protocol/**', 'packages/baselines/src/{paxos,pbft,shared,zyzzyva}/**'],
    ignores: TESTS,
    rules: {
      'no-restricted-globals': [
        'error',
        ...NODE_GLOBALS,
        ...refuseGlobals(
          ['Date', 'performance', 'crypto', 'Promise', 'queueMicrotask', 'setTimeout', 'setInterval'],
          PURE,
        ),
      ],
      'no-restricted-properties': ['error', { object: 'Math', property: 'random', message: PURE }],
      'no-restricted-syntax': [
        'error',
        { selector: ':function[async=true], AwaitExpression', message: PURE },
      ],
    },
  },
);
