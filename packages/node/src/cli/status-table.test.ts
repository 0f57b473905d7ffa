import { expect, test } from 'vitest';
import { logMachine } from '@xpaxos/core';
import { loadMachine, machineOptionFor } from './load-machine.ts';
import { formatStatus } from './status-table.ts';

function textAt(epoch) {
  const machine = { name: logMachine.name, version: 1, holds: [1], needs: [1] };
  const replicas = [{ id: 'r0', role: 'passive', epoch: 0, view: 7, applied: 3, head: null, machine }];
  const faults = [{ replica: 'r0', kind: 'fork', epoch: 0, view: 4 }];
  return formatStatus({ canCommit: true, epoch, view: 1, primary: 'r1', faults, replicas });
}

test('epochs show once the members have changed, and a fault has its remedy', () => {
  expect(textAt(0)).not.toMatch(/epoch/i);
  expect(textAt(2)).toMatch(
    /Epoch 2, view 1.*passive +7 of epoch 0 .*view 4 of epoch 0.*`xpaxos pardon r0`/s,
  );
});

test('a built-in machine loads by the name that is shown, and another is named as a module', async () => {
  expect(await loadMachine(/(\S+) v1/.exec(textAt(0))![1])).toBe(logMachine);
  expect([logMachine.name, 'kv', 'bank'].map(machineOptionFor)).toEqual([
    'log',
    'kv',
    '<the module of bank>',
  ]);
});
