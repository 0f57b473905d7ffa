import { DEFAULT_TIMEOUT_MS } from '../../client/call.ts';
import type { ClientCore } from '../../client/client-core.ts';
import type { Cancel } from '../../client/flow.ts';
import { proposeChange } from '../../client/proposal.ts';
import type { Cluster, ReplicaConfig } from '../../config/cluster.ts';
import { draftChange } from '../../config/draft-change.ts';
import { nextMembers } from '../../config/next-members.ts';
import { checkMemberLists } from '../../config/parse.ts';
import type { Roster } from '../../config/roster.ts';
import { XPaxosError } from '../../errors.ts';
import type { Callback, Transport } from '../../ports.ts';
import type { Change } from '../../wire/change.ts';
import { submitNoop } from '../calls.ts';
import { surveyReplicas } from '../status.ts';
import { within } from '../waiting.ts';
import { refusal, type Plan, type Step } from './plans.ts';
import {
  mayImprove,
  objectionTo,
  objectionToRetiring,
  seatsAfter,
  stopsLoneVoter,
  type Seat,
} from './seating.ts';
import type { ChangeOptions } from './types.ts';

/** Between the polls that follow one commit. A replica that has not applied it by the last one lags. */
const PAUSES_IN_DELTAS = [1 / 16, 1 / 4, 1, 2];
const POLL_IN_DELTAS = 4;
const SHORTEST_POLL_MS = 1000;

/** Carries out one call of `members`: it plans, checks and proposes change after change. */
export class Changer {
  readonly #core: ClientCore;
  readonly #checkLinks: Transport['check'];
  readonly #options: ChangeOptions;
  readonly #deadline: number;
  #changes = 0;
  #isProposing = false;
  /** What a timeout should be blamed on, if not the cluster. */
  #awaited: string | undefined;

  constructor(core: ClientCore, checkLinks: Transport['check'], options: ChangeOptions = {}) {
    this.#core = core;
    this.#checkLinks = checkLinks;
    this.#options = options;
    this.#deadline = this.#now + (options.timeoutMs ?? Infinity);
  }

  async follow(plan: Plan): Promise<Cluster> {
    const { router, options } = this.#core;
    try {
      for (;;) {
        // It brings a handle with an old file up to date, and shows that the last change has left a cluster that works.
        const mark = await this.#commit();
        const roster = this.#roster;
        const primary = router.view > 0 ? roster.nameOf(roster.group(router.view).primary) : undefined;
        const step = plan({
          roster,
          primary,
          admin: options.signer.publicKey,
          hasChanged: this.#changes > 0,
        });
        if (!step) return roster.file;
        const unordered = step.replicas ?? roster.cluster.replicas;
        this.#draft(
          roster,
          step,
          unordered.toSorted((a, b) => Number(!!a.standby) - Number(!!b.standby)),
        );
        const replicas = await this.#seat(roster, step, mark);
        if (!replicas || !(await this.#propose(this.#draft(roster, step, replicas)))) continue;
        if (stopsLoneVoter(roster.n, replicas[0], step)) return this.#roster.file;
      }
    } catch (error) {
      throw error instanceof XPaxosError ? this.#withOutcome(error) : error;
    }
  }

  get #roster(): Roster {
    return this.#core.options.verifier.roster;
  }

  get #now(): number {
    return this.#core.options.clock.monotonic();
  }

  /** The time for what should not take long. */
  get #patienceMs(): number {
    const isLimited = this.#options.timeoutMs !== undefined;
    return isLimited ? Math.max(1, Math.ceil(this.#deadline - this.#now)) : DEFAULT_TIMEOUT_MS;
  }

  /** Replicas drop an invalid change without a word, so all that they check is checked here. */
  #draft(roster: Roster, step: Step, replicas: readonly ReplicaConfig[]): Change {
    const { crypto } = this.#core.options.verifier;
    const wanted = { replicas, clients: step.clients ?? roster.cluster.clients };
    const change = draftChange(roster, wanted, step.moved);
    const members = nextMembers(roster.cluster, change, crypto);
    if (typeof members === 'string') throw refusal(`The change is not allowed: ${members}.`);
    checkMemberLists(members, crypto, 'The cluster file after this change');
    this.#checkLinks?.({ ...roster.cluster, ...members });
    return change;
  }

  /** Waits until the step is safe, and orders its replicas. Gives undefined if the members change meanwhile. */
  async #seat(roster: Roster, step: Step, firstMark: number): Promise<ReplicaConfig[] | undefined> {
    const { router } = this.#core;
    const { deltaMs } = roster.cluster;
    const pollMs = Math.max(SHORTEST_POLL_MS, POLL_IN_DELTAS * deltaMs);
    // A replica that has just come back gets the time to be dialed again.
    const graceMs = Math.min(2 * pollMs, this.#patienceMs / 2);
    let decideAt = this.#now + graceMs;
    const answered = new Set<string>();
    for (let mark = firstMark; ; mark = await this.#commit()) {
      for (const pause of PAUSES_IN_DELTAS) {
        const survey = await surveyReplicas(this.#core, Math.min(pollMs, this.#patienceMs / 2));
        if (this.#roster !== roster) return undefined;
        for (const { id, role } of survey.replicas) if (role !== 'unreachable') answered.add(id);
        const linkedAt = new Map(roster.peers.map((index) => [roster.nameOf(index), router.linkedAt(index)]));
        const seats = seatsAfter(roster, step, { ...survey, linkedAt }, mark);
        if (this.#reportWaiting(seats, step, mark)) decideAt = this.#now + graceMs;
        else {
          const isDue = this.#now >= decideAt;
          const isGone = (id: string): boolean => isDue && !answered.has(id);
          const objection =
            objectionTo(seats, step) ?? objectionToRetiring(roster, seats, step, survey, isGone);
          if (objection && isDue) throw objection;
          if (!objection && (isDue || !mayImprove(seats))) return seats.map(({ config }) => config);
        }
        await this.#sleep(Math.max(1, Math.min(pause * deltaMs, decideAt - this.#now)));
      }
    }
  }

  #reportWaiting(seats: readonly Seat[], { awaited = [] }: Step, target: number): boolean {
    const behind = seats.flatMap(({ config: { id }, applied, problem }) =>
      awaited.includes(id) && problem !== undefined ? { replica: id, applied, target, problem } : [],
    );
    for (const progress of behind) this.#options.onProgress?.(progress);
    const [first] = behind;
    this.#awaited = first && `${first.replica} has not caught up. ${first.problem}`;
    return first !== undefined;
  }

  /** False if another change came first. */
  async #propose(change: Change): Promise<boolean> {
    const isMade = await this.#wait<boolean>(this.#patienceMs, (done) => {
      this.#isProposing = true;
      return proposeChange(this.#core, change, (conflict) => done(!conflict));
    });
    this.#isProposing = false;
    if (isMade) this.#changes++;
    return isMade;
  }

  #commit(): Promise<number> {
    const options = { timeoutMs: this.#patienceMs, signal: this.#options.signal };
    return submitNoop(this.#core.calls, 'members', options);
  }

  async #sleep(ms: number): Promise<void> {
    const { clock } = this.#core.options;
    await this.#wait<undefined>(this.#deadline - this.#now, (done) => clock.after(ms, () => done(undefined)));
  }

  #wait<T>(timeoutMs: number, begin: (done: Callback<T>) => Cancel): Promise<T> {
    return within(this.#core, { timeoutMs: Math.max(0, timeoutMs), signal: this.#options.signal }, begin);
  }

  /** The outcome is that of the changes, whichever call within failed. */
  #withOutcome({ code, message, cause }: XPaxosError): XPaxosError {
    const isTouched = this.#isProposing || this.#changes > 0;
    // With a deadline nothing times out before it. The clock cannot tell, since timers may fire early.
    const isLate = code === 'TIMEOUT' && this.#options.timeoutMs !== undefined;
    const reason =
      isLate && this.#awaited ? `No result within ${this.#options.timeoutMs} ms. ${this.#awaited}` : message;
    const state = this.#isProposing
      ? 'The change may yet be made'
      : `The members are now those of epoch ${this.#roster.epoch}`;
    return new XPaxosError(code, isTouched ? `${reason} ${state}; repeat this to carry on.` : reason, {
      outcome: isTouched ? 'unknown' : 'not-applied',
      ...(cause !== undefined && { cause }),
    });
  }
}
