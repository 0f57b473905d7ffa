import type { FaultMatrix } from '@xpaxos/baselines/matrix';
import type { Timeline } from '../../experiments/crashes.ts';
import type { NinesRow } from '../../experiments/nines.ts';
import { siteOf } from '../../network/topology.ts';
import type { Block, Cell } from '../blocks.ts';
import { timelineChart } from '../charts.ts';
import { decimal, whole } from '../wording.ts';
import { wideAreaNote } from './speed.ts';

const MODELS = ['cft', 'xft', 'bft'] as const;

export function timelineBlocks(label: string, timeline: Timeline): Block[] {
  const { settings, crashes, outstanding, operations } = timeline;
  const isFar = settings.topology === 'wide-area';
  const nameOf = (replica: string): string =>
    isFar ? siteOf(Number(replica.slice(1)), settings.t) : replica;
  const rows = crashes.map(({ replica, role, at, restartedAt, pause, next }) => [
    nameOf(replica),
    role,
    decimal(restartedAt - at),
    decimal(pause),
    String(next.view),
    next.group.map(nameOf).join(' + '),
  ]);
  const caption = 'Each dashed line starts a view, and names its primary and then its followers';
  const load = `One run with ${whole(outstanding)} writes outstanding. Each of its ${whole(operations)} writes was applied exactly once.`;
  return [
    { heading: label },
    { charts: [{ caption, draw: () => timelineChart(timeline, nameOf) }] },
    { table: [['Killed', 'Its role', 'Down, s', 'Longest pause, s', 'Next view', 'Its group'], ...rows] },
    { note: isFar ? `${load} ${wideAreaNote(settings)}` : load },
  ];
}

function verdictOf(cell: FaultMatrix['cells'][number] | undefined): Cell {
  if (!cell) return 'not run';
  const { consistent, available, replicas } = cell;
  const text = `${consistent ? '' : 'in'}consistent, ${available ? '' : 'un'}available (${replicas})`;
  return { text, verdict: !consistent ? 'bad' : available ? 'good' : 'mixed' };
}

export function matrixBlocks({ protocols, faults, cells }: FaultMatrix): Block[] {
  const rows = faults.map(({ name }) => [
    name,
    ...protocols.map((protocol) =>
      verdictOf(cells.find((cell) => cell.protocol === protocol && cell.fault === name)),
    ),
  ]);
  const details = cells.map(({ fault, protocol, runs, detail }) => [fault, protocol, String(runs), detail]);
  return [
    { table: [['Fault', ...protocols], ...rows] },
    { terms: faults },
    {
      details: 'What happened in each cell',
      blocks: [{ table: [['Fault', 'Protocol', 'Runs', 'Outcome'], ...details] }],
    },
  ];
}

export function ninesBlocks(rows: readonly NinesRow[]): Block[] {
  const heading = [
    't',
    'Benign',
    'Correct',
    'Synchronous',
    'Consistency: CFT',
    'XFT',
    'BFT',
    'Availability: CFT',
    'XFT',
    'BFT',
  ];
  const cellsOf = ({ t, benign, correct, synchrony, consistency, availability }: NinesRow): string[] =>
    [
      t,
      benign,
      correct,
      synchrony,
      ...[consistency, availability].flatMap((nines) => MODELS.map((model) => nines[model])),
    ].map(String);
  return [{ table: [heading, ...rows.map(cellsOf)] }];
}
