import type { Metrics } from '../api/metrics-types.ts';
import type { Roster } from '../config/roster.ts';
import type { Clock } from '../ports.ts';
import { kindOf } from '../protocol/docket.ts';
import type { DurableState } from '../protocol/durable-state.ts';
import type { Notice } from '../protocol/effects.ts';
import type { ReplicaIndex } from '../protocol/groups.ts';
import type { Stepper } from '../protocol/inputs.ts';
import { problemOf } from '../runtime/describe.ts';
import type { Requester } from '../runtime/reply-desk.ts';
import { encodeMessage, type MessageOf } from '../wire/messages.ts';
import type { Line } from '../runtime/switchboard.ts';
import { Lag } from './lag.ts';
import { PeerProbe, type ProbeAnswer } from './peer-probe.ts';
import { PATIENCE_MS, Rounds } from './rounds.ts';
import { survey, untimeliness, type Sighting } from './survey.ts';
import { Tally } from './tally.ts';
import { Timings } from './timings.ts';

/** As long as the protocol waits before it calls a peer silent. */
const SILENCE_IN_DELTAS = 4;

/** The running replica. Each of these is read anew at every use. */
export interface Watched {
  readonly roster: Roster;
  readonly self: ReplicaIndex;
  readonly protocol: Pick<Stepper, 'standing' | 'final'>;
  readonly state: DurableState;
  readonly applied: number;
  machineVersion(): number | undefined;
  lineTo(peer: ReplicaIndex): Line | undefined;
}

/** A replica's figures. Nothing that is agreed depends on them, and it sends nothing until somebody reads them. */
export class Monitor {
  readonly tally: Tally;
  private readonly clock: Clock;
  private readonly probes = new WeakMap<Line, PeerProbe>();
  private readonly delays = new Timings();
  private readonly lag = new Lag();
  private readonly rounds: Rounds;
  private look!: () => Watched;
  private isStopped = false;

  constructor(clock: Clock) {
    this.clock = clock;
    this.tally = new Tally(clock);
    this.rounds = new Rounds(clock, (isWatched) => this.probe(isWatched));
  }

  attach(look: () => Watched): void {
    this.look = look;
    this.tally.skipTo(look().state.receipted);
  }

  stop(): void {
    this.isStopped = true;
    this.rounds.stop();
  }

  notice(notice: Notice): void {
    if (notice.type !== 'receipt') this.tally.notice(notice, this.look().roster);
  }

  read(done: (metrics: Metrics) => void): void {
    this.rounds.whenFresh(done, () => done(this.measure()));
  }

  serve(client: Requester): void {
    this.rounds.whenFresh(client, () =>
      client.reply({ type: 'metrics', report: JSON.stringify(this.measure()) }),
    );
  }

  receive(line: Line, message: MessageOf<'probe' | 'probe-answer'>): void {
    if (message.type === 'probe') {
      if (message.isWatched) this.rounds.peerIsWatched();
      return line.outbox.send(encodeMessage(this.answer(this.look(), message.serial)));
    }
    const delayMs = this.probes.get(line)?.end(message);
    if (delayMs === undefined) return;
    this.delays.add(delayMs);
    const watched = this.look();
    this.noteProgress(watched);
    const isAwaited = (probe: PeerProbe | undefined): boolean =>
      !!probe?.isUnderWay && probe.waitedMs < PATIENCE_MS;
    if (!this.linksOf(watched).some(isAwaited)) this.rounds.answered();
  }

  private probe(isWatched: boolean): boolean {
    const watched = this.look();
    const serials = this.linksOf(watched).map((probe) => probe?.begin());
    for (const [peer, serial] of serials.entries()) {
      if (serial !== undefined)
        watched.lineTo(peer)!.outbox.send(encodeMessage({ type: 'probe', serial, isWatched }));
    }
    return serials.some((serial) => serial !== undefined);
  }

  /** In the order of the cluster file. A new link begins with a clean record. */
  private linksOf(watched: Watched): (PeerProbe | undefined)[] {
    return watched.roster.cluster.replicas.map((_, peer) => {
      const line = watched.lineTo(peer);
      if (line && !this.probes.has(line)) this.probes.set(line, new PeerProbe(this.clock));
      return line && this.probes.get(line);
    });
  }

  private peersSeen(watched: Watched): (Sighting | undefined)[] {
    const silenceMs = SILENCE_IN_DELTAS * watched.roster.cluster.deltaMs;
    return this.linksOf(watched).map((probe) => {
      if (!probe?.answer || probe.waitedMs > silenceMs) return undefined;
      const { answer, delayMs, clockOffsetMs, clockDoubtMs } = probe;
      return { ...answer, delayMs, clockOffsetMs, clockDoubtMs };
    });
  }

  private answer(watched: Watched, serial: number): ProbeAnswer {
    const { roster, protocol } = watched;
    const { isRecovering, hasDiverged, isFit } = protocol.standing;
    const peers = this.peersSeen(watched);
    // A link that has yet to be timed is not held against anybody.
    const reaches = this.linksOf(watched).flatMap((probe, peer) => {
      const seen = peers[peer];
      const isUntimed = probe && !probe.answer && probe.delayMs <= roster.cluster.deltaMs;
      return (seen ? !untimeliness(roster, seen) : isUntimed) ? roster.nameOf(peer) : [];
    });
    return {
      type: 'probe-answer',
      serial,
      time: this.clock.now(),
      syncMicroseconds: Math.round(1000 * this.tally.slowestSyncMs),
      position: protocol.final,
      standing: isRecovering ? 'recovering' : hasDiverged ? 'diverged' : isFit ? 'fit' : 'loading',
      reaches,
    };
  }

  /** A position counts once t+1 replicas claim it, so that a liar cannot make this one seem behind. */
  private noteProgress(watched: Watched): ReturnType<Lag['measure']> {
    const { roster, protocol, applied, self } = watched;
    const probes = this.linksOf(watched);
    const claims = roster.everyone.map((index) =>
      index === self ? protocol.final : probes[index]?.answer?.position,
    );
    const known = claims.filter((claim) => claim !== undefined);
    const isComplete = probes.every(
      (probe) => !probe || probe.answer !== undefined || probe.waitedMs >= PATIENCE_MS,
    );
    const now = this.clock.monotonic();
    if (known.length > roster.t && isComplete) {
      this.lag.clusterReached(Math.max(protocol.final, roster.vouchedFor(known)), now);
    }
    return this.lag.measure(applied, now);
  }

  private obstacle(watched: Watched, seen: readonly unknown[], isCaughtUp: boolean): string | undefined {
    const { roster, protocol, state } = watched;
    if (this.isStopped) return 'It has stopped.';
    if (!protocol.standing.isFit) return problemOf(protocol.standing) ?? 'It is shutting down.';
    const missing = roster.everyone.filter((index) => !seen[index]).map((index) => roster.nameOf(index));
    if (missing.length > roster.t) return `It cannot reach ${missing.join(', ')}, and so has no quorum.`;
    if (state.startView === 0 && roster.epoch === 0)
      return `The cluster is not founded yet, which needs all ${roster.n} replicas once.`;
    if (state.startView < state.view) return `View ${state.view} has not started.`;
    const lost = roster.group(state.view).members.find((member) => !seen[member]);
    if (lost !== undefined) return `It cannot reach ${roster.nameOf(lost)}, a member of view ${state.view}.`;
    return isCaughtUp ? undefined : 'It is catching up.';
  }

  private measure(): Metrics {
    const watched = this.look();
    const { roster, self, protocol, state, applied } = watched;
    const own = {
      ...this.answer(watched, 0),
      delayMs: this.tally.slowestSyncMs,
      clockOffsetMs: 0,
      clockDoubtMs: 0,
    };
    const seen = this.peersSeen(watched).map((peer, index) => (index === self ? own : peer));
    const { isCaughtUp, ...lag } = this.noteProgress(watched);
    const problem = this.obstacle(watched, seen, isCaughtUp);
    return {
      id: roster.nameOf(self),
      role: protocol.standing.role,
      epoch: roster.epoch,
      view: state.view,
      ready: problem === undefined,
      ...(problem === undefined ? {} : { problem }),
      ...survey(roster, seen, state.docket),
      deltaMs: roster.cluster.deltaMs,
      skewMs: roster.cluster.skewMs,
      faults: state.docket.evidence.map((evidence) => ({
        replica: roster.signerOf(evidence.signed),
        kind: kindOf(evidence),
        view: evidence.signed.view,
      })),
      applied,
      machineVersion: watched.machineVersion() ?? null,
      lag,
      checkpoint: state.checkpoint?.manifest.position ?? 0,
      probes: this.delays.histogram,
      ...this.tally.counts,
    };
  }
}
