import { baseOf, makeReport } from '@xpaxos/core/internal';
import type { Point, Prepared, Report, ReportContents } from '@xpaxos/core/internal';
import { build, claim, FLAWS, splice, type Flaw } from './forgeries.ts';
import type { Lie, Plot } from './plot.ts';

type Falsify = (report: Report, plot: Plot) => ReportContents;

/** The same START with an earlier certificate, or none. */
function rewound({ directory, start, certificate }: Report, plot: Plot): ReportContents {
  const earlier = plot.gang.receipts.filter(
    ({ view, position }) => view === start?.view && position < (certificate?.position ?? 0),
  );
  return {
    directory,
    start,
    certificate: plot.random.pick([earlier.at(-1), plot.any(earlier), undefined]),
    tail: [],
  };
}

const truncated: Falsify = (report, plot) =>
  plot.random.pick<ReportContents>([
    { ...report, tail: report.tail.slice(0, plot.random.integer(0, report.tail.length - 1)) },
    rewound(report, plot),
  ]);

const stale: Falsify = (report, plot) =>
  plot.any(
    plot.gang.reports.filter(
      ({ header }) => header.signer === report.header.signer && header.startView < report.header.startView,
    ),
  ) ?? { ...report, start: undefined, certificate: undefined, tail: [] };

/** Its PREPAREs are real if that view's primary is one of the gang. */
function forgedTail(flaws: readonly Flaw[]): Falsify {
  return (report, plot) => {
    const { gang, random, sim } = plot;
    const kept = random.pick<ReportContents>([
      report,
      report,
      { ...report, tail: [] },
      rewound(report, plot),
    ]);
    if (!kept.start) return kept;
    const { view } = kept.start;
    const tail: Prepared[] = [...kept.tail];
    let parent: Point = tail.at(-1)?.entry ?? baseOf(kept);
    let time = sim.replicas[report.header.signer]!.state?.tip.time ?? 0;
    for (let left = random.integer(1, 4); left > 0; left--) {
      const entry = build(plot, parent, random.pick(flaws)({ time, bundles: [] }, plot));
      const prepare = gang.sign(sim.world.roster.group(view).primary, claim('PREPARE', view, entry));
      tail.push({ prepare, entry });
      [parent, time] = [entry, entry.time];
    }
    return { ...kept, tail };
  };
}

/** A later certificate or START, which nobody else signed. */
const spliced: Falsify = (report, plot) => {
  const { start, header } = report;
  if (!start) return report;
  const point = plot.random.pick<Point>([
    start,
    { position: header.position + 1, head: plot.random.hex(32) },
  ]);
  if (point !== start)
    return { ...report, tail: [], certificate: splice(plot, claim('COMMIT', start.view, point)) };
  const confirms = splice(plot, claim('CONFIRM', header.view - 1, point, start.statements[0]!.digest));
  return { ...report, start: { ...confirms, founders: start.founders }, certificate: undefined, tail: [] };
};

/** Liars among the new members pass on no report, and confirm whatever a benign member has selected. */
function goAlong(plot: Plot): void {
  const { gang } = plot;
  plot.rewrite('collected', (collected) => [{ ...collected, reports: [] }]);
  plot.rewrite('statement', ({ statement }) => (statement.kind === 'CONFIRM' ? [] : undefined));
  plot.overhear('statement', ({ statement }, from, to) => {
    if (statement.kind === 'CONFIRM')
      plot.send(to, [from], { type: 'statement', statement: gang.sign(to.replica!, statement) });
    return undefined;
  });
}

function falsifying(falsify: Falsify, needs: Lie['needs'] = 'view change'): Lie {
  return {
    needs,
    tell(plot) {
      const { gang, random, sim } = plot;
      const isConsistent = random.chance(0.7);
      const told = new Map<string, Report>();
      plot.rewrite('report', ({ report }, from) => {
        const { signer, view, line } = report.header;
        if (signer !== from.replica) return undefined;
        if (!isConsistent || !told.has(line))
          told.set(
            line,
            makeReport(sim.world.crypto, view, falsify(report, plot), (header) => gang.sign(signer, header)),
          );
        return [{ type: 'report', report: told.get(line)! }];
      });
      if (random.chance(0.7)) goAlong(plot);
    },
  };
}

/** Lies of the view change. */
export const REPORT_LIES = {
  'truncated reports': falsifying(truncated),
  'stale reports': falsifying(stale),
  'forged tails': falsifying(forgedTail([FLAWS.reordered, FLAWS.replayed, FLAWS.early]), 'ex-primary'),
  'invalid tails': falsifying(
    forgedTail([FLAWS.replayed, FLAWS.forged, FLAWS.forged, FLAWS.future, FLAWS.past]),
    'ex-primary',
  ),
  'spliced certificates': falsifying(spliced),

  'false clocks': {
    needs: 'view change',
    tell(plot) {
      const ahead = plot.sim.world.cluster.skewMs * plot.random.pick([0.5, 3, 1e9]);
      plot.rewrite('collected', (collected) => [{ ...collected, time: Math.floor(collected.time + ahead) }]);
    },
  },

  // Only the liars can complete the START, and they show it later, in their reports.
  'withheld confirmations': {
    needs: 'view change',
    tell(plot) {
      const trusted = plot.any(plot.sim.benign);
      plot.rewrite('statement', ({ statement }, _, to) =>
        statement.kind === 'CONFIRM' && to !== trusted ? [] : undefined,
      );
      plot.rewrite('start', () => []);
      plot.overhear('fetch', () => []);
    },
  },
} satisfies Record<string, Lie>;
