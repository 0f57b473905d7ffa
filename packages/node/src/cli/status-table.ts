import type { ClusterStatus, Fault, MachineStatus, ReplicaStatus } from '@xpaxos/core';
import { printable } from './output.ts';
import { align } from './table.ts';

const HEAD_DIGITS = 12;

function verdict({ canCommit, problem, epoch, view, primary }: ClusterStatus): string {
  if (!canCommit)
    return `The cluster cannot commit${epoch > 0 ? ` in epoch ${epoch}` : ''}. ${problem ?? ''}`;
  return `The cluster can commit. ${epoch > 0 ? `Epoch ${epoch}, view` : 'View'} ${view ?? '-'}, primary ${primary ?? '-'}.`;
}

/** Views begin again in each epoch, so once there are several, a view alone dates nothing. */
function describeFault({ replica, kind, epoch, view }: Fault, presentEpoch: number): string {
  return `${replica} is proven faulty: ${kind} in view ${view}${presentEpoch > 0 ? ` of epoch ${epoch}` : ''}.`;
}

function describeMachine({ name, version, holds, needs }: MachineStatus): string {
  const running = version === null ? name : `${name} v${version}`;
  if (holds.length === 1 && holds[0] === (version ?? holds[0])) return running;
  return `${running} (holds ${holds.join(', ')}; needs ${needs.join(', ') || 'none'})`;
}

export function formatStatus(status: ClusterStatus): string {
  const viewOf = ({ epoch, view }: ReplicaStatus): string | number | null =>
    view === null || epoch === status.epoch ? view : `${view} of epoch ${epoch!}`;
  const table = align([
    ['REPLICA', 'ROLE', 'VIEW', 'APPLIED', 'HEAD', 'MACHINE'],
    ...status.replicas.map((replica) => {
      const { id, role, applied, head, machine } = replica;
      return [
        id,
        role,
        viewOf(replica),
        applied,
        head?.slice(0, HEAD_DIGITS),
        machine && describeMachine(machine),
      ].map((cell) => String(cell ?? '-'));
    }),
  ]);
  const notes = [
    ...status.replicas.flatMap(({ id, problem }) => (problem === undefined ? [] : [`${id}: ${problem}`])),
    ...status.faults.map(
      (fault) =>
        `${describeFault(fault, status.epoch)} Repair it and run \`xpaxos pardon ${fault.replica}\`, or replace it.`,
    ),
  ];
  return [verdict(status), '', ...table, '', ...notes]
    .map((line) => printable(line).trimEnd())
    .join('\n')
    .trimEnd();
}
