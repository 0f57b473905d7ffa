import { makeEntry, NONE, sealBundle, toCertificate } from '@xpaxos/core/internal';
import type { Bundle, Claim, Entry, Point, Receipt, Statement, StatementKind } from '@xpaxos/core/internal';
import { encodeCall } from '../checkers/history.ts';
import type { Plot } from './plot.ts';

const YEAR_MS = 365 * 24 * 3600 * 1000;

export function claim(
  kind: StatementKind,
  view: number,
  { position, head }: Point,
  digest: string = NONE,
): Claim {
  return { kind, view, position, head, digest, startView: 0 };
}

/** A call in a client's name that would run if its signature went unchecked. */
function forgeBundle(plot: Plot, header: Bundle['contents']): Bundle {
  const { machine, world } = plot.sim;
  const [name = ''] = Object.keys(machine.commands);
  const operations = [encodeCall({ kind: 'command', name, id: -1, argument: undefined })];
  const kind = header.kind === 'change' ? 'calls' : header.kind;
  return sealBundle({ ...header, kind, operations }, world.cluster.id, plot.liar.signer, world.crypto);
}

/** What would follow the last calls in a liar's log. */
function nextInLine({ liar: { state } }: Plot): Bundle['contents'][] {
  for (let position = state?.log.length ?? 0; position > 0; position--) {
    const last = state?.log
      .at(position)
      ?.cached?.bundles.findLast(({ contents }) => contents.count > 0)?.contents;
    if (last) return [{ ...last, first: Math.min(last.first + last.count, Number.MAX_SAFE_INTEGER) }];
  }
  return [];
}

export type Draft = Pick<Entry, 'time' | 'bundles'>;
export type Flaw = (draft: Draft, plot: Plot) => Draft;

function seen(plot: Plot, count: number): Bundle[] {
  return Array.from({ length: count }, () => plot.any(plot.gang.bundles) ?? []).flat();
}

/** What a liar can do to an entry. The first three leave it valid. */
export const FLAWS = {
  reordered: ({ time, bundles }) => ({ time: time + 1, bundles: bundles.slice(1).reverse() }),
  replayed: ({ time, bundles }, plot) => ({
    time,
    bundles: [...bundles, ...bundles.slice(0, 1), ...seen(plot, 2)],
  }),
  early: ({ time, bundles }, { sim, random }) => ({
    time: time + random.integer(1, sim.world.cluster.skewMs),
    bundles,
  }),
  future: ({ time, bundles }, { random }) => ({ time: time + random.integer(1, 8000) * YEAR_MS, bundles }),
  past: ({ time, bundles }, { random }) => ({
    time: Math.max(0, time - 10 ** random.integer(0, 10)),
    bundles,
  }),
  forged: ({ time, bundles }, plot) => {
    const headers = bundles.length > 0 ? bundles.map(({ contents }) => contents) : nextInLine(plot);
    return { time, bundles: headers.map((header) => forgeBundle(plot, header)) };
  },
  overweight: ({ time, bundles }, plot) => {
    const [filler] = [...bundles, ...seen(plot, 1)];
    if (!filler) return { time, bundles };
    const length = Math.min(256, Math.ceil(plot.sim.world.cluster.windowBytes / filler.weight));
    return { time, bundles: Array.from({ length }, () => filler) };
  },
} satisfies Record<string, Flaw>;

export function build(plot: Plot, parent: Point, { time, bundles }: Draft): Entry {
  return makeEntry(plot.sim.world.crypto, parent, time, bundles);
}

/**
 * Something like a certificate for a claim that benign members never signed. Their places are left empty,
 * or go to a liar again, to a false signature, or to what they signed elsewhere.
 */
export function splice(plot: Plot, claimed: Claim): Receipt {
  const { gang, random, sim, liar } = plot;
  const elsewhere = plot.any(gang.certificates)?.statements ?? [];
  const standIn = random.pick<(member: number) => Statement[]>([
    () => [],
    () => [gang.sign(liar.replica, claimed)],
    (member) => [gang.sign(member, claimed)],
    (member) => elsewhere.filter(({ signer }) => signer === member),
  ]);
  const { members } = sim.world.roster.group(claimed.view);
  const first = members.find((member) => gang.has(member)) ?? liar.replica;
  const others = members.filter((member) => member !== first);
  return toCertificate([
    gang.sign(first, claimed),
    ...others.flatMap((member) => (gang.has(member) ? gang.sign(member, claimed) : standIn(member))),
  ]);
}
