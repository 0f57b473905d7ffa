import type { Block, Section } from '../blocks.ts';
import type { Part, Results } from '../results.ts';
import { matrixBlocks, ninesBlocks, timelineBlocks } from './faults.ts';
import { costBlocks, curveBlocks, glanceBlocks, rankingBlocks } from './speed.ts';

/** In the report's order. These say what was done, and never what was found. */
const TOPICS: Record<Part['experiment'], readonly [title: string, text: string]> = {
  cluster: [
    'Your cluster',
    'The load ran on this machine, and the replicas wherever the cluster file puts them.',
  ],
  headline: [
    'Throughput',
    'XPaxos beside other protocols on the same runtime, real systems, and the floor that Node allows.',
  ],
  variants: [
    'TLS and embedding',
    "The log with encrypted links, and with the load inside the primary's own process.",
  ],
  clients: [
    'Many clients',
    'Each client has its own connections and one write outstanding, so none can share a signature among writes.',
  ],
  curves: [
    'Latency against throughput',
    '1/0 and 4/0 are requests of 1 and 4 KiB with tiny replies, to a machine that only counts them. A line joins runs with ever more writes outstanding; lower and further right is better.',
  ],
  costs: [
    'The cost of a write',
    'CPU is user and system time. Messages and bytes are WebSocket messages and TCP payload, counted at their sender by a relay on every link.',
  ],
  crashes: ['Crashes', 'Under load, each XPaxos replica in turn is killed with SIGKILL and started again.'],
  faults: [
    'What each protocol survives',
    'Each cell is a set of runs in the simulator, judged by its checkers. The number of replicas is in brackets.',
  ],
  nines: [
    'Nines',
    'Computed, not measured, for independent faults; 3 means 0.999. The inputs are the chances that one replica does not lie, neither lies nor crashes, and is not cut off.',
  ],
};

function blocksOf(part: Part): Block[] {
  if ('failure' in part)
    return [{ warning: `This step failed${part.label && ` (${part.label})`}: ${part.failure}` }];
  if ('timeline' in part) return timelineBlocks(part.label, part.timeline);
  if ('matrix' in part) return matrixBlocks(part.matrix);
  if ('nines' in part) return ninesBlocks(part.nines);
  if (part.experiment === 'curves') return [];
  return part.experiment === 'costs' ? costBlocks(part) : rankingBlocks(part);
}

function methodOf({ hardware: { cpu, cores, memoryGiB, os, node, dataInMemory }, parts }: Results): Section {
  const isLocal = parts.some(({ experiment }) => experiment !== 'cluster');
  const list = [
    `${isLocal ? 'The replicas and the load shared one machine' : 'The load ran on'}: ${cpu}, ${cores} cores, ${memoryGiB} GiB, ${os}, Node ${node}.`,
    'Every run follows a warm-up, and ends by checking that each acknowledged write was applied exactly once.',
    ...new Set(parts.map(({ command }) => `Run as: ${command}`)),
  ];
  const warning =
    'The data directory is in memory, so syncing cost nothing. Give --dir a directory on a disk.';
  return { title: 'Method', blocks: [...(dataInMemory && isLocal ? [{ warning }] : []), { list }] };
}

export function sectionsOf(results: Results): Section[] {
  const sections = Object.entries(TOPICS).flatMap(([experiment, [title, text]]) => {
    const parts = results.parts.filter((part) => part.experiment === experiment);
    const curves = experiment === 'curves' ? curveBlocks(parts.filter((part) => 'comparison' in part)) : [];
    return parts.length === 0 ? [] : { title, blocks: [{ text }, ...parts.flatMap(blocksOf), ...curves] };
  });
  const compared = results.parts.filter((part) => 'comparison' in part);
  const glance = glanceBlocks(
    ['curves', 'clients'].flatMap((name) => compared.filter(({ experiment }) => experiment === name)),
  );
  return [
    ...(glance.length > 0 ? [{ title: 'At a glance', blocks: glance }] : []),
    ...sections,
    methodOf(results),
  ];
}
