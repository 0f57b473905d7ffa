import type { ClientCore, ClientListener } from '../client/client-core.ts';
import type { Roster } from '../config/roster.ts';
import { XPaxosError } from '../errors.ts';
import { proves } from '../protocol/check-evidence.ts';
import { Docket } from '../protocol/docket.ts';
import type { ReplicaIndex } from '../protocol/groups.ts';
import { pardonText, type Pardon } from '../wire/evidence.ts';
import type { MessageOf } from '../wire/messages.ts';
import type { Verifier } from '../wire/verifier.ts';
import { submitNoop } from './calls.ts';
import { toFault } from './faults.ts';
import type { ClusterStatus, Fault, ReplicaStatus } from './types.ts';
import { aborted, onAbort } from './waiting.ts';

type Statuses = ReadonlyMap<ReplicaIndex, MessageOf<'status'>>;

/** After the no-op has used up its time, the replicas still get this share of it to answer. */
const POLL_SHARE = 1 / 3;

let lastPoll = 0;

interface Asking {
  readonly signal?: AbortSignal | undefined;
  readonly pardon?: Pardon;
  /** Until a majority has answered, it also waits for those that are to be dialed again. */
  readonly needsMajority?: boolean;
}

/** Asks every replica, and resolves when each has answered or proved unreachable, or the time is up, or on the signal. */
function poll(
  core: ClientCore,
  timeoutMs: number,
  { signal, pardon, needsMajority }: Asking = {},
): Promise<Statuses> {
  const { clock, send } = core.options;
  const request = { type: 'status-request', id: ++lastPoll, pardon } as const;
  const statuses = new Map<ReplicaIndex, MessageOf<'status'>>();
  return new Promise((resolve) => {
    if (signal?.aborted) throw aborted(signal);
    const finish = (): void => {
      cancel();
      core.listeners.delete(listener);
      stopWatching();
      stopListening?.();
      resolve(statuses);
    };
    const finishIfComplete = (): void => {
      const isDone = (replica: ReplicaIndex): boolean =>
        statuses.has(replica) || !!core.router.problemWith(replica);
      const { everyone, peers, t } = core.options.verifier.roster;
      const isShort =
        needsMajority && !core.router.refusal && everyone.filter((voter) => statuses.has(voter)).length <= t;
      if (core.closedBy ?? (peers.every(isDone) && !isShort)) finish();
    };
    const listener: Partial<ClientListener> = {
      epochBegan() {
        statuses.clear();
        send(core.router.reachable, request);
      },
      heard(replica, status) {
        if (status?.id === request.id) statuses.set(replica, status);
        else if (!status && core.router.isConnected(replica)) send([replica], request);
        finishIfComplete();
      },
    };
    const cancel = clock.after(timeoutMs, finish);
    core.listeners.add(listener);
    const stopWatching = core.whenClosed.add(finish);
    const stopListening = signal && onAbort(signal, finish);
    send(core.router.reachable, request);
    finishIfComplete();
  });
}

function checkedDocket(verifier: Verifier, statuses: Statuses): Docket {
  const docket = new Docket(verifier.roster.successions);
  for (const pardon of [...statuses.values()].flatMap(({ pardons }) => pardons)) {
    if (docket.isNewPardon(pardon) && verifier.pardon(pardon)) docket.grant(pardon);
  }
  for (const evidence of [...statuses.values()].flatMap((status) => status.evidence)) {
    if (docket.isNewEvidence(evidence) && proves(verifier, evidence)) docket.file(evidence);
  }
  return docket;
}

export async function clusterStatus(
  core: ClientCore,
  timeoutMs: number,
  signal?: AbortSignal,
): Promise<ClusterStatus> {
  const options = { timeoutMs: timeoutMs * (1 - POLL_SHARE), signal };
  const committed = await submitNoop(core.calls, 'no-op', options).catch((error: unknown) => error);
  const survey = await surveyReplicas(core, timeoutMs * POLL_SHARE, signal);
  const replicas = survey.replicas.map((replica) => withEpochProblem(replica, survey.epoch));
  if (!(committed instanceof XPaxosError)) return { canCommit: true, ...survey, replicas };
  const problem = lostMajority(core.options.verifier.roster, replicas) ?? committed.message;
  return { canCommit: false, problem, ...survey, replicas };
}

/** It cannot tell this itself: it may know no key of the present members, and so hear from none. */
function withEpochProblem(replica: ReplicaStatus, epoch: number): ReplicaStatus {
  if (replica.epoch === null || replica.epoch >= epoch) return replica;
  const problem = `It is in epoch ${replica.epoch}, and the cluster in epoch ${epoch}. If this lasts, restart it with the present cluster file.`;
  return { ...replica, problem: [problem, replica.problem ?? []].flat().join(' ') };
}

function lostMajority({ t, generation }: Roster, replicas: readonly ReplicaStatus[]): string | undefined {
  const lost = replicas.flatMap(({ id, role }) => (role === 'recovering' ? id : []));
  if (lost.length <= t) return undefined;
  const directories = generation > 1 ? 'that they had, or that the restore wrote' : 'that they had';
  return (
    `${lost.join(', ')} have lost their data, and too few are left to recover it from, so waiting will not help. ` +
    `Start them on the data directories ${directories}. If those are gone, run "xpaxos restore" on a backup or on a surviving directory.`
  );
}

/** What the replicas say of themselves. */
export async function surveyReplicas(
  core: ClientCore,
  timeoutMs: number,
  signal?: AbortSignal,
): Promise<Omit<ClusterStatus, 'canCommit' | 'problem'>> {
  const statuses = await poll(core, timeoutMs, { signal });
  if (signal?.aborted) throw aborted(signal);
  if (core.closedBy) throw core.closedBy;
  const { verifier } = core.options;
  const { roster } = verifier;
  const replicas = roster.peers.map((index): ReplicaStatus => {
    const id = roster.nameOf(index);
    const status = statuses.get(index);
    if (!status) {
      const problem = core.router.problemWith(index)?.message ?? 'It did not answer in time.';
      return {
        id,
        role: 'unreachable',
        epoch: null,
        view: null,
        applied: null,
        head: null,
        machine: null,
        problem,
      };
    }
    const { role, epoch, view, applied, head = null, problem } = status;
    const machine = { ...status.machine, version: status.machine.version ?? null };
    return { id, role, epoch, view, applied, head, machine, ...(problem === undefined ? {} : { problem }) };
  });
  const { view } = core.router;
  return {
    epoch: roster.epoch,
    view: view > 0 ? view : null,
    primary: view > 0 ? roster.nameOf(roster.group(view).primary) : null,
    faults: checkedDocket(verifier, statuses).evidence.map((evidence) => toFault(roster, evidence)),
    replicas,
  };
}

/** Writes nothing to the log. Gives undefined if only liars may have answered. */
export async function provenFaults(core: ClientCore, timeoutMs: number): Promise<Fault[] | undefined> {
  const statuses = await poll(core, timeoutMs);
  const { verifier } = core.options;
  if (statuses.size <= verifier.roster.t) return undefined;
  return checkedDocket(verifier, statuses).evidence.map((evidence) => toFault(verifier.roster, evidence));
}

/** Needs no log entry, since exclusions may have left no group that can commit. */
export async function grantPardon(
  core: ClientCore,
  name: string,
  timeoutMs: number,
  signal?: AbortSignal,
): Promise<void> {
  const { signer } = core.options;
  if (core.closedBy) throw core.closedBy;
  if (core.options.verifier.roster.callerOf(signer.publicKey)?.role !== 'admin') {
    throw new XPaxosError('UNAUTHORIZED', 'Only an admin may pardon a replica. Use the admin key.');
  }
  // First, since the answers bring a handle with an old cluster file up to date.
  const claims = await poll(core, timeoutMs / 2, { signal, needsMajority: true });
  if (signal?.aborted) throw aborted(signal);
  const { roster } = core.options.verifier;
  const { epoch } = roster;
  const names = roster.cluster.replicas.map(({ id }) => id);
  const replica = names.indexOf(name);
  if (replica < 0) {
    throw new XPaxosError(
      'BAD_CONFIG',
      `There is no replica ${JSON.stringify(name)}. Name one of ${names.join(', ')}.`,
    );
  }
  const tooFew = (): string => `Too few replicas answered within ${timeoutMs} ms. ${core.router.diagnose()}`;
  // A liar's word for the view would buy it a pardon for all time.
  const view = roster.vouchedFor(
    roster.everyone
      .map((index) => claims.get(index))
      .map((claim) => (claim?.epoch === epoch ? claim.view : 0)),
  );
  if (view === 0) throw new XPaxosError('TIMEOUT', tooFew());
  const signature = signer.sign(pardonText(roster.cluster.id, epoch, replica, view));
  const statuses = await poll(core, timeoutMs / 2, {
    signal,
    pardon: { epoch, replica, view, admin: signer.publicKey, signature },
    needsMajority: true,
  });
  const holders = [...statuses.values()].filter(({ pardons }) =>
    pardons.some((pardon) => pardon.epoch === epoch && pardon.replica === replica && pardon.view >= view),
  );
  if (holders.length > roster.t) return;
  throw signal?.aborted
    ? aborted(signal, 'unknown')
    : new XPaxosError('TIMEOUT', tooFew(), { outcome: 'unknown' });
}
