import { makeEntry, parentOf, type Entry, type Point } from '@xpaxos/core/internal';
import { LIES as SHARED_LIES, type Node, type Plot } from '@xpaxos/sim/kit';
import { reportText } from '../pbft/view-change.ts';
import { isEnvelope, type Envelopes } from '../shared/envelopes.ts';
import type { Message, MessageOf, Report } from '../shared/messages.ts';
import { GENESIS } from '../shared/stance.ts';
import { envelopesOf } from '../stacks.ts';

/** Changes what liars send to anyone else, and gives it true MACs. Undefined lets a message pass. */
function rewrite<Type extends Message['type']>(
  plot: Plot,
  type: Type,
  change: (message: MessageOf<Type>, to: Node) => readonly Message[] | undefined,
): void {
  const { cluster, crypto, stack } = plot.sim.world;
  const made = new Map<Node, Envelopes>();
  const envelopes = (node: Node): Envelopes => {
    if (!made.has(node)) made.set(node, envelopesOf(stack.verifier(cluster, crypto, node.publicKey)));
    return made.get(node)!;
  };
  plot.tap((from, to, frame) => {
    const applies = isEnvelope(frame) && plot.gang.has(from.replica) && !plot.gang.has(to.replica);
    const message = applies ? envelopes(to).open(from.publicKey, frame) : undefined;
    const sent = message?.type === type ? change(message as MessageOf<Type>, to) : undefined;
    const close = (each: Message): Uint8Array =>
      to.replica === undefined
        ? envelopes(from).toClient(to.publicKey, each)
        : envelopes(from).toReplicas(each);
    return sent?.map(close) ?? [frame];
  });
}

/** Shows some replicas another log, from one entry on. The liars' votes and beats to them follow that log. */
function fork(plot: Plot, flaw: (entry: Entry) => Entry['bundles']): void {
  const { sim, random } = plot;
  const { crypto } = sim.world.stack.verifier(sim.world.cluster, sim.world.crypto, plot.liar.publicKey);
  const victims = new Set<Node>(plot.some(sim.benign));
  const shown = new Map<string, Entry>();
  const swap = (point: Point): Point => shown.get(point.head) ?? point;
  rewrite(plot, 'propose', (message, to) => {
    const { entry } = message;
    if (!victims.has(to)) return undefined;
    if (!shown.has(entry.head) && (shown.has(entry.parent) || random.chance(0.7)))
      shown.set(entry.head, makeEntry(crypto, swap(parentOf(entry)), entry.time + 1, flaw(entry)));
    return [{ ...message, entry: shown.get(entry.head) ?? entry }];
  });
  rewrite(plot, 'vote', (vote, to) => {
    const accepted = swap(vote.accepted);
    return victims.has(to) ? [{ ...vote, accepted, prepared: accepted }] : undefined;
  });
  rewrite(plot, 'beat', (beat, to) =>
    victims.has(to) ? [{ ...beat, decided: beat.decided.map(swap) }] : undefined,
  );
}

/** A liar's report, with no lock or with one that never was, and signed again. */
function falsify(plot: Plot, report: Report): Report {
  const { sim, random, gang } = plot;
  if (!gang.has(report.signer)) return report;
  const run = plot.any(report.runs);
  const offset = random.integer(0, (run?.heads.length ?? 1) - 1);
  const point = { position: (run?.first ?? 0) + offset, head: run?.heads[offset] ?? random.hex(32) };
  const invented = { view: report.view - 1, start: run?.start ?? point.head, point };
  const changes = random.pick([
    { lock: { view: 0, start: GENESIS.head, point: GENESIS }, runs: [] },
    { lock: invented },
    { lock: { ...invented, point: { position: point.position + 9, head: random.hex(32) } } },
  ]);
  const changed = { ...report, ...changes };
  return { ...changed, signature: sim.replicas[report.signer]!.signer.sign(reportText(sim.world, changed)) };
}

/** What liars among the baselines' replicas do. */
export const LIES = {
  equivocation: (plot) => fork(plot, ({ bundles }) => bundles.toReversed()),
  'forged bundles': (plot) =>
    fork(plot, ({ bundles }) => bundles.map((bundle) => ({ ...bundle, signature: plot.random.hex(64) }))),

  'early commits': (plot) => rewrite(plot, 'vote', (vote) => [{ ...vote, prepared: vote.accepted }]),

  'false beats': (plot) =>
    rewrite(plot, 'beat', (beat) => {
      const decided = [{ position: (beat.decided[0]?.position ?? 0) + 1, head: 'f'.repeat(64) }];
      return [{ ...beat, view: beat.view + plot.random.integer(0, 2), wish: beat.view + 9, decided }];
    }),

  'false reports'(plot) {
    rewrite(plot, 'view-change', (message) => [{ ...message, report: falsify(plot, message.report) }]);
    rewrite(plot, 'new-view', (message) => {
      const reports = message.reports
        .filter(() => plot.random.chance(0.9))
        .map((report) => falsify(plot, report));
      return [{ ...message, reports }];
    });
  },

  'withheld messages'(plot) {
    const shunned = new Set(plot.some(plot.sim.world.network.nodes));
    for (const type of plot.some(['propose', 'vote', 'new-view', 'view-change', 'answer', 'beat'] as const))
      rewrite(plot, type, (_, to) => (shunned.has(to) ? [] : undefined));
  },

  censorship: (plot) => SHARED_LIES.censorship.tell(plot),
  'wrong results': (plot) => SHARED_LIES['wrong results'].tell(plot),
  twins: (plot) => SHARED_LIES.twins.tell(plot),
  'rolled-back disk': (plot) => SHARED_LIES['rolled-back disk'].tell(plot),
} satisfies Record<string, (plot: Plot) => void>;
