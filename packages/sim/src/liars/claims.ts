import {
  encodeValue,
  leafHash,
  NONE,
  pack,
  pardonText,
  parentOf,
  ResultKind,
  rootOf,
  runningHash,
} from '@xpaxos/core/internal';
import type { Certificate, Evidence, Message, Statement } from '@xpaxos/core/internal';
import { build, claim, FLAWS, splice } from './forgeries.ts';
import type { Lie, Plot } from './plot.ts';

const HUGE = Number.MAX_SAFE_INTEGER;

export function suspect(plot: Plot, signer: number, view: number): Statement {
  return plot.gang.sign(signer, claim('SUSPECT', view, { position: 0, head: NONE }));
}

/** SUSPECTs for a run of views that nobody has reached, each from a lying member if there is one. */
function suspectAhead(plot: Plot): void {
  const { gang, random, sim, liar } = plot;
  const from = (liar.state?.view ?? 0) + random.pick([1, 2, 3, 40, 1e9]);
  const suspects = Array.from({ length: random.integer(1, 4) }, (_, offset) => {
    const { members } = sim.world.roster.group(from + offset);
    const signer = members.find((member) => gang.has(member)) ?? random.pick([liar.replica, ...members]);
    return suspect(plot, signer, from + offset);
  });
  const grounds = random.chance(0.5) ? (liar.state?.suspects ?? []) : [];
  plot.send(liar, plot.some(sim.benign), { type: 'view', suspects: [...grounds, ...suspects] });
}

/** True statements of a benign replica, put together so as to look like a fault. */
function slander(plot: Plot, victim: number, certificates: readonly Certificate[]): Evidence[] {
  const { gang, random } = plot;
  const [certificate, receipt] = [plot.any(certificates), plot.any(gang.receipts)];
  const said = (): Statement | undefined =>
    plot.any(certificates)?.statements.find(({ signer }) => signer === victim);
  const [signed, other] = [said(), said()];
  if (!certificate || !receipt || !signed || !other) return [];
  const header = plot.any(gang.reports.filter(({ header }) => header.signer === victim))?.header ?? signed;
  const step = { head: signed.head, root: random.hex(32) };
  const ahead = { position: header.position + 1, head: random.hex(32) };
  return [
    { type: 'equivocation', signed, other },
    { type: 'equivocation', signed, other: gang.alter(signed, { head: random.hex(32) }) },
    { type: 'omission', signed: header, certificate },
    { type: 'omission', signed: header, certificate: splice(plot, claim('COMMIT', certificate.view, ahead)) },
    { type: 'contradiction', signed: header, certificate, head: header.head, links: [] },
    { type: 'wrong-result', signed, receipt, previous: undefined, steps: [] },
    { type: 'wrong-result', signed, receipt, previous: other.head, steps: [step] },
    {
      type: 'wrong-result',
      signed,
      receipt: splice(plot, { ...signed, digest: step.root }),
      previous: undefined,
      steps: [],
    },
  ];
}

function accuse(plot: Plot): void {
  const { gang, random, sim, liar } = plot;
  const { cluster, roster } = sim.world;
  const evidence = slander(plot, random.pick(sim.benign).replica, gang.certificates);
  const admin = random.pick([liar, sim.world.adminKey]).publicKey;
  const signature = liar.signer.sign(pardonText(cluster.id, roster.epoch, liar.replica, HUGE));
  const pardons = [{ epoch: roster.epoch, replica: liar.replica, view: HUGE, admin, signature }];
  plot.send(liar, plot.some(sim.benign), { type: 'faults', evidence, pardons });
  if (evidence.length > 0) plot.send(liar, sim.clients, { type: 'fault', evidence: random.pick(evidence) });
}

function falseStatus(plot: Plot): Message {
  const { random, liar } = plot;
  const number = (): number => random.pick([0, 1, (liar.state?.view ?? 0) + 1, HUGE]);
  const from = plot.any(plot.gang.receipts) ?? { position: HUGE, head: random.hex(32) };
  const { epoch } = plot.sim.world.roster;
  const [view, position] = [number(), number()];
  return random.pick<Message>([
    {
      type: 'heartbeat',
      view,
      startView: number(),
      receipted: position,
      checkpointed: number(),
      fit: random.chance(0.8),
      faults: 'x',
    },
    { type: 'view-started', epoch, view },
    { type: 'fetch', from, above: position },
    {
      type: 'status',
      id: 0,
      epoch,
      view,
      role: 'primary',
      applied: position,
      head: from.head,
      problem: undefined,
      machine: { name: '', version: view, holds: [], needs: [] },
      evidence: [],
      pardons: [],
    },
  ]);
}

/** Offers an entry that no view ordered, under a receipt that no group signed. */
function offerEntry(plot: Plot): void {
  const { liar, sim } = plot;
  const { state } = liar;
  if (!state?.start) return;
  const entry = build(plot, state.tip, FLAWS.replayed({ time: state.tip.time, bundles: [] }, plot));
  const receipt = splice(plot, claim('RESULT', state.startView, entry, plot.random.hex(32)));
  plot.send(liar, sim.benign, { type: 'entries', receipt, entries: [entry] });
}

/** Lies about what others said, and about how far the log has come. */
export const CLAIM_LIES = {
  'future suspects': { needs: 'nothing', tell: (plot) => plot.every(0.2, 2, () => suspectAhead(plot)) },
  'false evidence': { needs: 'view change', tell: (plot) => plot.every(0.3, 2, () => accuse(plot)) },

  'false status': {
    needs: 'nothing',
    tell: (plot) =>
      plot.every(0.1, 1, () =>
        plot.send(plot.liar, plot.some(plot.sim.world.network.nodes), falseStatus(plot)),
      ),
  },

  'false catch-up': {
    needs: 'view change',
    tell(plot) {
      plot.every(0.5, 2, () => offerEntry(plot));
      plot.rewrite('entries', (message) => {
        const { entries } = message;
        const forged = entries.map((entry) => build(plot, parentOf(entry), FLAWS.reordered(entry)));
        const served = plot.random.pick([
          [],
          entries.slice(0, 1),
          entries.slice(1),
          entries.toReversed(),
          forged,
        ]);
        return [{ ...message, entries: served }];
      });
    },
  },

  'false replies': {
    needs: 'primary',
    tell(plot) {
      const { crypto } = plot.sim.world;
      plot.rewrite('reply', (reply) => {
        const answer = pack(['executed', 1, encodeValue([ResultKind.returned, 'a wrong result'])]);
        const root = rootOf(crypto, leafHash(crypto, reply.bundle, answer), reply.path);
        const digest = runningHash(crypto, reply.previous, reply.receipt.head, root);
        const forged = splice(plot, claim('RESULT', reply.receipt.view, reply.receipt, digest));
        const lie = { ...reply, answer, receipt: plot.random.pick([forged, forged, reply.receipt]) };
        return plot.random.chance(0.8) ? [lie, reply] : [lie];
      });
    },
  },
} satisfies Record<string, Lie>;
