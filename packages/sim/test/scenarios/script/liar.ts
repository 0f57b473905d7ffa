import { makeEntry, makeReport, NONE, sealBundle, Verifier } from '@xpaxos/core/internal';
import type { Bundle, Claim, Entry, Message, Point, Prepared, ReportContents } from '@xpaxos/core/internal';
import type { StatementKind } from '@xpaxos/core/internal';
import { encodeCall } from '../../../src/checkers/history.ts';
import type { Node } from '../../../src/world/network.ts';
import type { SimReplica } from '../../../src/world/sim-replica.ts';
import { writing } from './diary.ts';
import type { Stage } from './stage.ts';

/** A replica that the scenario speaks for. It signs with its own key and no other. */
export class Liar {
  readonly host: SimReplica;
  /** What it reports in every view change, once taken over. It starts as the truth. */
  story: ReportContents;
  /** Whether, once taken over, it confirms whatever log another member selects. */
  confirms = true;
  /** The end of the log that it builds on. */
  tip: Point & { readonly time: number };
  private readonly stage: Stage;
  private readonly view: number;
  /** It goes on signing for the epoch in which it was corrupted. */
  private readonly verifier: Verifier;

  constructor(stage: Stage, replica: number) {
    this.stage = stage;
    this.host = stage.host(replica);
    const { identity, start, certificate, tail, tip, view } = this.host.state!;
    this.story = { directory: identity!.directory, start, certificate, tail };
    this.tip = tip;
    this.view = view;
    this.verifier = new Verifier(stage.world.roster, stage.world.crypto);
  }

  /** It goes on answering heartbeats and helping views to start, but does nothing within a view unless told. */
  takeOver() {
    this.host.running!.process.pause();
    this.stage.rewrite({ to: this.host }, (message, _to, from) => {
      for (const answer of this.answers(message, from)) this.stage.send(this.host, [from], answer);
      return [];
    });
    return this;
  }

  sign(kind: StatementKind, view: number, { position, head }: Point, digest = NONE) {
    return this.signClaim({ kind, view, position, head, digest, startView: 0 });
  }

  signClaim(claim: Claim) {
    const { signer } = this.host;
    return this.verifier.sign(signer, this.verifier.roster.indexOf(signer.publicKey)!, claim);
  }

  tell(to: readonly number[] | 'everyone', message: Message) {
    const { replicas } = this.stage;
    this.stage.send(this.host, to === 'everyone' ? replicas : to.map((index) => replicas[index]!), message);
  }

  /** Signs the next entry as its view's primary, and sends it to nobody. */
  prepare(bundles: readonly Bundle[], time = this.tip.time): Prepared {
    const entry = (this.tip = makeEntry(this.stage.world.crypto, this.tip, time, bundles));
    return { entry, prepare: this.sign('PREPARE', this.view, entry) };
  }

  propose(to: readonly number[], bundles: readonly Bundle[]) {
    const prepared = this.prepare(bundles);
    this.tell(to, { type: 'prepare', ...prepared });
    return prepared;
  }

  /** Empty entries that take the place of `entry`. */
  forkFrom({ position, parent, time }: Entry, length: number) {
    this.tip = { position: position - 1, head: parent, time };
    return Array.from({ length }, () => this.prepare([]));
  }

  commit(to: readonly number[], point: Point) {
    this.tell(to, { type: 'statement', statement: this.sign('COMMIT', this.view, point) });
  }

  suspect(...views: number[]) {
    this.suspectTo('everyone', ...views);
  }

  suspectTo(to: readonly number[] | 'everyone', ...views: number[]) {
    const suspects = views.map((view) => this.sign('SUSPECT', view, { position: 0, head: NONE }));
    this.tell(to, { type: 'view', suspects });
  }

  reports(changes: Partial<ReportContents>) {
    this.story = { ...this.story, ...changes };
    return this;
  }

  /** The next bundle of the session that `last` was part of, but without the client's key to sign it. */
  forgeAfter(last: Bundle, word: string) {
    const { cluster, crypto } = this.stage.world;
    const operations = [encodeCall({ ...writing(word), id: -1 })];
    const contents = { ...last.contents, first: last.contents.first + 1, operations };
    return sealBundle(contents, cluster.id, this.host.signer, crypto);
  }

  private answers(message: Message, from: Node): Message[] {
    const { roster, crypto } = this.verifier;
    switch (message.type) {
      case 'heartbeat':
      case 'collected':
        return [message];
      case 'view': {
        const view = message.suspects.at(-1)!.view + 1;
        if (!roster.isMember(roster.indexOf(from.publicKey)!, view)) return [];
        return [
          { type: 'report', report: makeReport(crypto, view, this.story, (claim) => this.signClaim(claim)) },
        ];
      }
      case 'statement':
        return message.statement.kind === 'CONFIRM' && this.confirms
          ? [{ type: 'statement', statement: this.signClaim(message.statement) }]
          : [];
      default:
        return [];
    }
  }
}
