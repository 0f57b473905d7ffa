import { published } from '../report/results.ts';
import { formatSample } from '../report/wording.ts';
import { ratioOf, summarize } from '../statistics.ts';
import type { Ratio, Summary } from '../statistics.ts';
import { concurrenciesOf, sweep } from '../sweep.ts';
import type { Sample, Settings } from '../sweep.ts';
import type { System } from '../system.ts';

interface Entrant {
  readonly name: string;
  readonly peer: boolean;
  readonly description: string;
}

/** Several systems under the same settings. */
export interface Comparison {
  readonly settings: Omit<Settings, 'dir'>;
  readonly systems: readonly Entrant[];
  readonly skipped: readonly { readonly name: string; readonly missing: string }[];
  readonly summaries: readonly Summary[];
  /** An open loop has none, since it sets the throughput. */
  readonly ratios: readonly Ratio[];
  readonly samples: readonly Sample[];
}

/** Only like is set against like: the log against what keeps its writes, and the machine against other protocols. */
const LIKE_PAIRS = [
  ['xpaxos-log', 'floor'],
  ['xpaxos-tls', 'xpaxos-log'],
  ['xpaxos-embedded', 'xpaxos-log'],
  ['xpaxos', 'paxos'],
  ['xpaxos', 'pbft'],
  ['xpaxos', 'zyzzyva'],
];

export function comparisonOf(
  setup: Pick<Comparison, 'settings' | 'systems' | 'skipped'>,
  samples: readonly Sample[],
): Comparison {
  const summaries = setup.systems.map(({ name }) => summarize(samples, name));
  const peers = summaries.filter((_, at) => setup.systems[at]!.peer);
  const [fastest] = peers.toSorted((a, b) => b.best.perSecond.median - a.best.perSecond.median);
  const pairs = setup.settings.rate === undefined ? [['xpaxos-log', fastest?.system], ...LIKE_PAIRS] : [];
  const ratios = pairs.flatMap((pair) => {
    const [ours, theirs] = pair.map((name) => summaries.find(({ system }) => system === name));
    return ours && theirs ? ratioOf(samples, ours, theirs) : [];
  });
  return { ...setup, summaries, ratios, samples };
}

export async function compare(chosen: readonly System[], settings: Settings): Promise<Comparison> {
  const described = chosen.map((system) => {
    const { name, peer = false, maxSize = Infinity } = system;
    const tooLarge = { missing: `it takes writes of up to ${maxSize} bytes.` };
    return { name, peer, ...(settings.size > maxSize ? tooLarge : system.describe(settings)) };
  });
  const systems = described.filter((entry) => 'description' in entry);
  const skipped = described.filter((entry) => 'missing' in entry);
  for (const { name, missing } of skipped) console.error(`  Skipping ${name}: ${missing}`);
  if (systems.length === 0) throw new Error('There is nothing left to measure.');

  const present = chosen.filter((system) => systems.some(({ name }) => name === system.name));
  const total = settings.repeats * present.flatMap((system) => concurrenciesOf(system, settings)).length;
  const samples: Sample[] = [];
  for await (const sample of sweep(present, settings)) {
    console.error(`  [${samples.push(sample)}/${total}] ${formatSample(sample)}`);
  }
  return comparisonOf({ settings: published(settings), systems, skipped }, samples);
}
