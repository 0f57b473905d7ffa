import { expect, test } from 'vitest';
import { Rejection, XPaxosError } from '@xpaxos/core';
import { parseAddress } from './address-option.ts';
import { exitCodeOf } from './exit-codes.ts';
import { createProgram } from './program.ts';

const walk = (command, path = []) => [
  [path.join(' '), command],
  ...command.commands.flatMap((sub) => walk(sub, [...path, sub.name()])),
];

test.each(walk(createProgram()))(
  '"xpaxos %s --help" describes every argument and option',
  async (path, command) => {
    let help = '';
    const program = createProgram({ writeOut: (text) => (help += text) });
    const words = [...path.split(' ').filter(Boolean), '--help'];
    await expect(program.parseAsync(words, { from: 'user' })).rejects.toMatchObject({ exitCode: 0 });
    expect(help).toMatch(new RegExp(`^Usage: xpaxos ${path}.*Exit codes`, 's'));
    expect(command.description()).not.toBe('');
    expect(
      [...command.options, ...command.registeredArguments].filter(({ description }) => !description),
    ).toEqual([]);
    for (const { long } of command.options) expect(help).toContain(long);
  },
);

test('an address is on loopback unless it names a host', () => {
  expect(['9101', 'localhost:1', '[::1]:0'].map(parseAddress)).toEqual([
    { host: '127.0.0.1', port: 9101 },
    { host: 'localhost', port: 1 },
    { host: '::1', port: 0 },
  ]);
  for (const bad of ['', ':9101', '65536', '-1', '::1:9101', 'localhost', '1e3']) {
    expect(() => parseAddress(bad)).toThrow('Give a port');
  }
});

test('serve has exit codes of its own for what a restart cannot fix', () => {
  const ofServe = (code) => exitCodeOf(new XPaxosError(code, '', { outcome: 'unknown' }), 'serve');
  expect(['BAD_CONFIG', 'ANARCHY', 'REMOVED', 'STORAGE_FAILED', 'INTERNAL'].map(ofServe)).toEqual([
    2, 5, 6, 1, 1,
  ]);
  expect(exitCodeOf(new Rejection('TIMEOUT'), 'call')).toBe(1);
});
