import type { Comparison } from '../../experiments/comparison.ts';
import { roundTripMs, siteOf, WIDE_AREA_DELTA_MS } from '../../network/topology.ts';
import type { Costs } from '../../costs.ts';
import type { Ratio } from '../../statistics.ts';
import type { Block, Chart, Table } from '../blocks.ts';
import { firstLatencyChart, latencyChart, sharesChart, throughputChart } from '../charts.ts';
import { decimal, findingsOf, loadOf, whole } from '../wording.ts';
import { bestTable, CPU, cpuOf, everyPoint, loneMs, warningBlocks } from './tables.ts';

export interface Labelled {
  readonly label: string;
  readonly comparison: Comparison;
}

const CPU_UNIT = 'Microseconds for each write';
const CPU_SHARES: Record<string, (costs: Costs) => number> = {
  Primary: ({ primaryCpu = 0 }) => primaryCpu,
  'Other replicas': ({ otherReplicasCpu = 0 }) => otherReplicasCpu,
  Load: ({ loadCpu = 0 }) => loadCpu,
};

const BYTE_SHARES: Record<string, (costs: Costs) => number> = {
  Primary: ({ primaryBytes = 0 }) => primaryBytes,
  'Other replicas and the load': ({ bytes = 0, primaryBytes = 0 }) => bytes - primaryBytes,
};

function opening({ label, comparison }: Labelled): Block[] {
  const { settings } = comparison;
  const where = label && ` The topology is ${settings.topology}, and t = ${settings.t}.`;
  const note = `Writes of ${whole(settings.size)} bytes ${loadOf(settings)}${where}`;
  return [{ note }, ...warningBlocks(comparison)];
}

/** The charts that the points can fill. */
function smallCharts(comparison: Comparison): Chart[] {
  const { summaries } = comparison;
  const curves = (['p50', 'p99'] as const).map((percentile) => ({
    caption: `${percentile} latency against throughput`,
    draw: () => latencyChart(comparison, percentile),
  }));
  if (
    summaries.every(({ points }) => points.length > 2) &&
    (summaries.length === 1 || comparison.settings.concurrency)
  )
    return curves;
  if (summaries.length === 1) return [];
  const isLone = summaries.every(({ points }) => points[0]!.concurrency === 1);
  const bars = summaries.map(({ system, best }) => ({ system, costs: best.costs }));
  return [
    {
      caption: isLone ? 'A lone write' : 'Latency, at the lightest load tried',
      draw: () => firstLatencyChart(comparison),
    },
    { caption: 'CPU, at the highest throughput', draw: () => sharesChart(CPU_UNIT, bars, CPU_SHARES) },
  ];
}

/** Systems side by side, each at its best. */
export function rankingBlocks(part: Labelled): Block[] {
  const { comparison } = part;
  const caption = 'Each at its best. A bar and its figure are the median; the line spans the repeats';
  const isSweep = comparison.summaries.some(({ points }) => points.length > 1);
  const all = { table: everyPoint(comparison) };
  return [
    ...opening(part),
    { charts: [{ caption, draw: () => throughputChart(comparison) }] },
    { list: findingsOf(comparison) },
    { charts: smallCharts(comparison) },
    isSweep ? { table: bestTable(comparison) } : all,
    { terms: comparison.systems },
    ...(isSweep ? [{ details: 'Every point, with the CPU for each write', blocks: [all] }] : []),
  ];
}

export function wideAreaNote({ t, uplink }: Comparison['settings']): string {
  const sites = [...new Set(Array.from({ length: 3 * t + 1 }, (_, replica) => siteOf(replica, t)))];
  const [home, ...others] = sites;
  const trips = others.map((site) => `${site} ${roundTripMs(home!, site)}`).join(', ');
  const assumed = t > 1 ? ' The times of OR and SG are assumed.' : '';
  return `At t = ${t} the clients and the first primary are in ${home!}, and the other replicas in order at these round trips from it, in ms: ${trips}. Each site's uplink is ${uplink!} Mbit/s, and Δ is ${WIDE_AREA_DELTA_MS / 1000} s.${assumed}`;
}

function peaksTable(parts: readonly Labelled[]): Table {
  const names = [...new Set(parts.flatMap(({ comparison }) => comparison.systems.map(({ name }) => name)))];
  const row = ({ label, comparison }: Labelled): string[] => {
    const summaries = names.map((name) => comparison.summaries.find(({ system }) => system === name));
    const peaks = summaries.map((summary) => (summary ? whole(summary.best.perSecond.median) : '–'));
    return [label, ...peaks, ...summaries.map((summary) => (summary ? loneMs(summary) : '–'))];
  };
  const headed = (what: string): string[] => names.map((name, at) => (at === 0 ? `${what}: ${name}` : name));
  return [['Workload', ...headed('Most writes/s'), ...headed('A lone write, ms')], ...parts.map(row)];
}

/** A panel for each workload, by topology. */
export function curveBlocks(all: readonly Labelled[]): Block[] {
  const topologies = new Set(all.map(({ comparison }) => comparison.settings.topology));
  return [...topologies].flatMap((topology): Block[] => {
    const parts = all.filter(({ comparison }) => comparison.settings.topology === topology);
    const settings = parts.map(({ comparison }) => comparison.settings);
    const notes = [
      ...settings.map((each) => `Writes ${loadOf(each)}`),
      ...(topology === 'wide-area' ? settings.map(wideAreaNote) : []),
    ];
    return [
      {
        heading: {
          loopback: 'On loopback',
          relayed: 'Through the relay',
          'wide-area': 'Over wide-area links',
        }[topology],
      },
      ...parts.flatMap(({ comparison }) => warningBlocks(comparison)),
      {
        charts: parts.map(({ label, comparison }) => ({
          caption: label,
          draw: () => latencyChart(comparison, 'p50'),
        })),
      },
      { table: peaksTable(parts) },
      ...[...new Set(notes)].map((note) => ({ note })),
      {
        details: 'Every point, with the CPU for each write',
        blocks: parts.flatMap(({ label, comparison }) => [
          { heading: label },
          { table: everyPoint(comparison) },
        ]),
      },
    ];
  });
}

/** XPaxos over each other protocol, in every comparison that has them. */
export function glanceBlocks(parts: readonly Labelled[]): Block[] {
  const ratiosIn = ({ comparison }: Labelled): Ratio[] =>
    comparison.ratios.filter(({ system }) => system === 'xpaxos');
  const compared = parts.filter((part) => ratiosIn(part).length > 0);
  const others = [...new Set(compared.flatMap(ratiosIn).map(({ over }) => over))];
  const rows = compared.map((part) => [
    part.label,
    ...others.map((other) => decimal(ratiosIn(part).find(({ over }) => over === other)?.ofMedians)),
  ]);
  const text =
    'The highest throughput of XPaxos, as a multiple of that of each other protocol. Above 1, XPaxos is ahead. 1/0 and 4/0 are writes of 1 and 4 KiB.';
  return rows.length < 2 ? [] : [{ text }, { table: [['Workload', ...others], ...rows] }];
}

export function costBlocks(part: Labelled): Block[] {
  const { summaries } = part.comparison;
  const loaded = summaries.map(({ system, points }) => ({ system, costs: points.at(-1)!.costs }));
  const rows = summaries
    .flatMap(({ system, points }) => points.map((point) => ({ system, point })))
    .sort((a, b) => a.point.concurrency - b.point.concurrency)
    .map(({ system, point }) => {
      const { messages, primaryMessages, bytes, primaryBytes } = point.costs;
      const traffic = [messages, primaryMessages, bytes, primaryBytes].map(decimal);
      return [system, whole(point.concurrency), ...cpuOf(point), ...traffic];
    });
  return [
    ...opening(part),
    {
      charts: [
        {
          caption: 'CPU, under load',
          draw: () => sharesChart(CPU_UNIT, loaded, CPU_SHARES),
        },
        {
          caption: 'Bytes sent, under load',
          draw: () => sharesChart('Bytes for each write', loaded, BYTE_SHARES),
        },
      ],
    },
    {
      table: [
        ['System', 'Outstanding', ...CPU, 'Messages: all', 'primary', 'Bytes: all', 'primary'],
        ...rows,
      ],
    },
  ];
}
