import { within } from '../api/waiting.ts';
import type { ClientCore } from '../client/client-core.ts';
import { XPaxosError } from '../errors.ts';
import type { ReplicaIndex } from '../protocol/groups.ts';
import type { Checkpoint } from '../wire/checkpoint.ts';
import { totalWeight } from '../wire/entry.ts';
import type { BackupPart, BackupWant } from '../wire/messages.ts';

const FIRST_PATIENCE_IN_DELTAS = 8;
const LEAST_WEIGHT = 2 ** 18;

export interface Offer {
  readonly replica: string;
  /** Verified. Undefined from a replica that has the log from its beginning. */
  readonly checkpoint: Checkpoint | undefined;
}

function trickles(want: BackupWant, part: BackupPart | undefined): boolean {
  if (want.type !== 'entries' || part?.type !== 'entries') return false;
  const isComplete = want.from.position - part.entries.length <= want.above;
  return !isComplete && totalWeight(part.entries) < LEAST_WEIGHT;
}

/** Asks the replicas for the parts of a backup, and remembers which of them are worth asking. */
export class Sources {
  private readonly core: ClientCore;
  private readonly signal: AbortSignal | undefined;
  private readonly pending = new Map<number, [ReplicaIndex, (part: BackupPart | undefined) => void]>();
  /** By replica id: how often it lied, refused or was slow. */
  private readonly failures = new Map<string, number>();
  private patienceMs: number;
  private hasTimedOut = false;
  private lastId = 0;

  constructor(core: ClientCore, signal: AbortSignal | undefined) {
    this.core = core;
    this.signal = signal;
    this.patienceMs = FIRST_PATIENCE_IN_DELTAS * core.options.verifier.roster.cluster.deltaMs;
    core.listeners.add({
      backupPart: (from, { id, part }) => {
        const [asked, done] = this.pending.get(id) ?? [];
        if (asked === from) done!(part);
      },
      epochBegan: () => this.pending.forEach(([, done]) => done(undefined)),
      heard: (replica) => {
        if (core.router.isConnected(replica)) return;
        for (const [asked, done] of this.pending.values()) if (asked === replica) done(undefined);
      },
    });
  }

  /** Each replica that answers keeps its checkpoint until it is asked again, or its link ends. */
  async offers(): Promise<Offer[]> {
    // The last attempt may have failed for no other reason than a slow link.
    if (this.hasTimedOut) this.patienceMs *= 2;
    this.hasTimedOut = false;
    const offers = this.core.router.reachable.map(async (index): Promise<Offer[]> => {
      const replica = this.nameOf(index);
      const part = await this.ask(index, { type: 'checkpoint' });
      const isSound = part?.type === 'checkpoint' && (!part.checkpoint || this.isTrusted(part.checkpoint));
      if (!isSound) this.failed(replica);
      return isSound ? [{ replica, checkpoint: part.checkpoint }] : [];
    });
    return (await Promise.all(offers)).flat();
  }

  /** Gives the first answer that `check` takes, or undefined once every replica within reach has failed. */
  async get<T>(want: BackupWant, check: (part: BackupPart) => T | undefined): Promise<T | undefined> {
    const { clock } = this.core.options;
    const asked = new Set<string>();
    for (let index; (index = this.best(want, asked)) !== undefined;) {
      const [replica, began] = [this.nameOf(index), clock.monotonic()];
      asked.add(replica);
      const part = await this.ask(index, want);
      const checked = part && check(part);
      // One that answers just in time would otherwise set the pace.
      const isSlow = clock.monotonic() - began > this.patienceMs / 8 || trickles(want, part);
      if (checked === undefined || isSlow) this.failed(replica);
      if (checked !== undefined) return checked;
    }
    return undefined;
  }

  private isTrusted(checkpoint: Checkpoint): boolean {
    const { verifier } = this.core.options;
    return verifier.checkpoint(checkpoint) && verifier.areEnoughSeated(checkpoint.votes.statements);
  }

  private best(want: BackupWant, asked: ReadonlySet<string>): ReplicaIndex | undefined {
    const { router, options } = this.core;
    // Passive replicas go first, since nothing waits for them. But they are the last to have new entries.
    const rank = (index: ReplicaIndex): number =>
      2 * (this.failures.get(this.nameOf(index)) ?? 0) +
      Number(options.verifier.roster.isMember(index, Math.max(router.view, 1)) === (want.type === 'chunk'));
    return router.reachable
      .filter((index) => !asked.has(this.nameOf(index)))
      .sort((a, b) => rank(a) - rank(b))[0];
  }

  private async ask(replica: ReplicaIndex, want: BackupWant): Promise<BackupPart | undefined> {
    const { core, signal, patienceMs: timeoutMs } = this;
    const id = ++this.lastId;
    try {
      return await within<BackupPart | undefined>(core, { timeoutMs, signal }, (done) => {
        this.pending.set(id, [replica, done]);
        core.options.send([replica], { type: 'want-backup', id, want });
        return () => undefined;
      });
    } catch (error) {
      if (!(error instanceof XPaxosError) || error.code !== 'TIMEOUT') throw error;
      this.hasTimedOut = true;
      return undefined;
    } finally {
      this.pending.delete(id);
    }
  }

  private failed(replica: string): void {
    this.failures.set(replica, (this.failures.get(replica) ?? 0) + 1);
  }

  private nameOf(replica: ReplicaIndex): string {
    return this.core.options.verifier.roster.nameOf(replica);
  }
}
