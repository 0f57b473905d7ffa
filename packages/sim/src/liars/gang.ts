import { decodeMessage, Verifier } from '@xpaxos/core/internal';
import type { Bundle, Certificate, Claim, Receipt, Report, Statement } from '@xpaxos/core/internal';
import type { Episode } from '../faults/episode.ts';
import type { Simulation } from '../simulation.ts';
import { hasType } from '../world/frames.ts';
import type { SimReplica } from '../world/sim-replica.ts';

/** Only some requests are read, since decoding them all would slow every run. */
const REQUESTS_READ = 0.15;

/** The Byzantine replicas of a run. They share their keys, and all that any of them has seen. */
export class Gang {
  readonly members: readonly SimReplica[];
  readonly bundles: Bundle[] = [];
  readonly receipts: Receipt[] = [];
  readonly reports: Report[] = [];
  private readonly sim: Simulation;

  constructor(episode: Episode, members: readonly SimReplica[]) {
    const { sim, random } = episode;
    const { crypto, network } = sim.world;
    this.sim = sim;
    this.members = members;
    for (const { replica } of members) sim.referee.byzantine.add(replica);
    episode.lend(sim.noticeListeners, (host, notice) => {
      if (notice.type === 'receipt' && this.has(host.replica)) this.receipts.push(notice.receipt);
    });
    episode.lend(network.watchers, (from, to, frame) => {
      const isReport = hasType(frame, 'report') && (this.has(from.replica) || this.has(to.replica));
      if (!isReport && !(hasType(frame, 'request') && random.chance(REQUESTS_READ))) return;
      const message = decodeMessage(frame, crypto);
      if (message?.type === 'report') this.reports.push(message.report);
      else if (message?.type === 'request') this.bundles.push(message.bundle);
    });
  }

  /** Receipts, and the certificates in reports. */
  get certificates(): Certificate[] {
    return [...this.receipts, ...this.reports.flatMap(({ certificate }) => certificate ?? [])];
  }

  has(replica: number | undefined): boolean {
    return replica !== undefined && this.sim.referee.byzantine.has(replica);
  }

  /** A statement in any replica's name. For one whose key the gang lacks, the signature is false. */
  sign(signer: number, claim: Claim): Statement {
    const holder = this.has(signer) ? this.sim.replicas[signer]! : this.members[0]!;
    const { roster, crypto } = this.sim.world;
    return new Verifier(roster, crypto).sign(holder.signer, signer, claim);
  }

  /** A statement with some fields changed, signed again. */
  alter(statement: Statement, changes: Partial<Claim>): Statement {
    return this.sign(statement.signer, { ...statement, ...changes });
  }
}
