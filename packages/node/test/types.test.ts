import { fileURLToPath } from 'node:url';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { fixture } from './support.ts';

test('types flow from a machine to its clients and replicas', () => {
  const path = fileURLToPath(new URL('../../../tsconfig.json', import.meta.url));
  const { options } = ts.getParsedCommandLineOfConfigFile(path, {}, ts.sys);
  const program = ts.createProgram([fixture('consumer.ts')], {
    ...options,
    exactOptionalPropertyTypes: true,
  });
  const source = program.getSourceFile(fixture('consumer.ts'));
  const host = ts.createCompilerHost(options);
  expect(ts.formatDiagnostics(ts.getPreEmitDiagnostics(program, source), host)).toBe('');
});
