import type { ClusterStatus, MachineStatus } from '@xpaxos/core';
import { printable } from './output.ts';
import { align } from './table.ts';

const HEAD_DIGITS = 12;

function verdict({ canCommit, problem, view, primary }: ClusterStatus): string {
  if (!canCommit) return `The cluster cannot commit. ${problem ?? ''}`;
  return `The cluster can commit. View ${view ?? '-'}, primary ${primary ?? '-'}.`;
}

function describeMachine({ name, version, holds, needs }: MachineStatus): string {
  const running = version === null ? name : `${name} v${version}`;
  if (holds.length === 1 && holds[0] === (version ?? holds[0])) return running;
  return `${running} (holds ${holds.join(', ')}; needs ${needs.join(', ') || 'none'})`;
}

export function formatStatus(status: ClusterStatus): string {
  const table = align([
    ['REPLICA', 'ROLE', 'VIEW', 'APPLIED', 'HEAD', 'MACHINE'],
    ...status.replicas.map(({ id, role, view, applied, head, machine }) =>
      [id, role, view, applied, head?.slice(0, HEAD_DIGITS), machine && describeMachine(machine)].map(
        (cell) => String(cell ?? '-'),
      ),
    ),
  ]);
  const notes = [
    ...status.replicas.flatMap(({ id, problem }) => (problem === undefined ? [] : [`${id}: ${problem}`])),
    ...status.faults.map(
      ({ replica, kind, view }) => `${replica} is proven faulty: ${kind} in view ${view}.`,
    ),
  ];
  return [verdict(status), '', ...table, '', ...notes]
    .map((line) => printable(line).trimEnd())
    .join('\n')
    .trimEnd();
}
