import type { Hash } from '../ports.ts';
import type { ReplicaIndex } from '../protocol/groups.ts';
import type { MessageOf } from '../wire/messages.ts';
import type { ClientOptions } from './client-core.ts';
import type { Cancel } from './flow.ts';
import type { Router } from './router.ts';

const TIMEOUT_IN_DELTAS = 8;
/** Among all of a handle's readers. */
const MAX_UNDER_WAY = 8;

/** As a signed read gave it. */
export interface PageName {
  readonly first: number;
  readonly hash: Hash;
}

interface Want extends PageName {
  readonly done: (page: Uint8Array | undefined) => void;
  /** The last of them owes an answer. */
  readonly asked: ReplicaIndex[];
  stopTimer: Cancel | undefined;
}

/** Gets the pages of a log from whichever replica has them, and checks each by its hash. */
export class PageFetcher {
  private readonly options: ClientOptions;
  private readonly router: Router;
  private readonly wants = new Set<Want>();
  private readonly unasked = new Set<Want>();
  private isStarting = false;
  private isClosed = false;
  private failures: number[];

  constructor(options: ClientOptions, router: Router) {
    this.options = options;
    this.router = router;
    this.failures = options.verifier.roster.peers.map(() => 0);
  }

  /** Gives undefined once every replica within reach has failed. */
  fetch({ first, hash }: PageName, done: Want['done']): Cancel {
    const want = { first, hash, done, asked: [], stopTimer: undefined };
    this.unasked.add(want);
    this.startWaiting();
    return () => this.unasked.delete(want) || this.drop(want);
  }

  receive(from: ReplicaIndex, { hash, page }: MessageOf<'page'>): void {
    const wants = [...this.wants].filter((want) => want.hash === hash);
    // A late answer still counts, or a slow link would never finish.
    const isSound =
      wants.length > 0 && page !== undefined && this.options.verifier.crypto.hash(page) === hash;
    for (const want of wants) {
      if (isSound && this.drop(want)) want.done(page);
      else if (want.asked.at(-1) === from) this.failed(want);
    }
  }

  linkDown(replica: ReplicaIndex): void {
    for (const want of [...this.wants]) if (want.asked.at(-1) === replica) this.failed(want);
  }

  enterEpoch(): void {
    this.failures = this.options.verifier.roster.peers.map(() => 0);
    for (const want of this.wants) want.asked.length = 0;
    for (const want of [...this.wants]) {
      want.stopTimer?.();
      if (this.wants.has(want)) this.askNext(want);
    }
  }

  close(): void {
    this.isClosed = true;
    for (const want of this.wants) this.drop(want);
  }

  private failed(want: Want): void {
    if (!this.wants.has(want)) return;
    this.failures[want.asked.at(-1)!]!++;
    want.stopTimer?.();
    this.askNext(want);
  }

  private askNext(want: Want): void {
    const { clock, send, verifier } = this.options;
    const { roster } = verifier;
    // Passive replicas go first, since nothing waits for them.
    const rank = (replica: ReplicaIndex): number =>
      2 * this.failures[replica]! + Number(roster.isMember(replica, Math.max(this.router.view, 1)));
    const [replica] = this.router.reachable
      .filter((each) => !want.asked.includes(each))
      .sort((a, b) => rank(a) - rank(b));
    if (replica === undefined) {
      this.drop(want);
      return want.done(undefined);
    }
    want.asked.push(replica);
    want.stopTimer = clock.after(TIMEOUT_IN_DELTAS * roster.cluster.deltaMs, () => this.failed(want));
    send([replica], { type: 'want-page', first: want.first, hash: want.hash });
  }

  private drop(want: Want): boolean {
    want.stopTimer?.();
    const wasWanted = this.wants.delete(want);
    this.startWaiting();
    return wasWanted;
  }

  /** With no replica in reach each fails at once, which must not nest. */
  private startWaiting(): void {
    if (this.isStarting || this.isClosed) return;
    this.isStarting = true;
    for (const want of this.unasked) {
      if (this.wants.size >= MAX_UNDER_WAY) break;
      this.unasked.delete(want);
      this.wants.add(want);
      this.askNext(want);
    }
    this.isStarting = false;
  }
}
