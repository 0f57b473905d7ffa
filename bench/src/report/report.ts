import type { Hardware } from '../hardware.ts';
import { ratioOf, summarize } from '../statistics.ts';
import type { Ratio, Summary } from '../statistics.ts';
import type { Sample, Settings } from '../sweep.ts';

export interface Setup {
  readonly settings: Pick<Settings, 'size' | 'seconds' | 'repeats' | 'rate'>;
  readonly hardware: Hardware;
  readonly systems: readonly {
    readonly name: string;
    readonly peer: boolean;
    readonly description: string;
  }[];
  readonly skipped: readonly { readonly name: string; readonly missing: string }[];
}

/** What `--json` prints. */
export interface Report extends Setup {
  readonly version: 1;
  readonly summaries: readonly Summary[];
  /** Each of ours over the fastest peer. An open loop has none, since it sets the throughput. */
  readonly ratios: readonly Ratio[];
  readonly samples: readonly Sample[];
}

export function buildReport(setup: Setup, samples: readonly Sample[]): Report {
  const summaries = setup.systems.map(({ name }) => summarize(samples, name));
  const peers = summaries.filter((_, at) => setup.systems[at]!.peer);
  const [fastest] = peers.toSorted((a, b) => b.best.perSecond.median - a.best.perSecond.median);
  const ours = summaries.filter((summary) => !peers.includes(summary));
  const isClosedLoop = setup.settings.rate === undefined;
  const ratios = fastest && isClosedLoop ? ours.map((one) => ratioOf(samples, one, fastest)) : [];
  return { version: 1, ...setup, summaries, ratios, samples };
}
