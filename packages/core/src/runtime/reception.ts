import type { ClientCore } from '../client/client-core.ts';
import type { Roster } from '../config/roster.ts';
import type { XPaxosError } from '../errors.ts';
import { logEvent } from '../log-events.ts';
import type { Monitor } from '../monitor/monitor.ts';
import type { Clock, Crypto, Link, LinkEvents, Logger } from '../ports.ts';
import type { DurableState } from '../protocol/durable-state.ts';
import type { ReplicaIndex } from '../protocol/groups.ts';
import {
  decodeMessage,
  isForClient,
  isFromClient,
  type ClientMessage,
  type Message,
} from '../wire/messages.ts';
import { wireMismatch } from '../wire/wire-version.ts';
import type { ClientService } from './client-service.ts';
import type { DataExchange } from './data-exchange.ts';
import type { Disputes } from './disputes.ts';
import type { Engine } from './engine.ts';
import { Gate } from './gate.ts';
import type { LogOpener } from './log-opener.ts';
import type { Requester } from './reply-desk.ts';
import type { Line, Switchboard } from './switchboard.ts';

export interface ReceptionParts {
  readonly crypto: Crypto;
  readonly clock: Clock;
  readonly logger: Logger | undefined;
  readonly monitor: Monitor | undefined;
  readonly state: DurableState;
  readonly switchboard: Switchboard;
  readonly engine: Engine;
  readonly service: ClientService;
  readonly exchange: DataExchange;
  readonly disputes: Disputes;
  readonly opener: LogOpener;
  /** The embedding application's. */
  readonly client: ClientCore;
}

/** Takes all that a replica's links bring, and passes each message to the part that it is for. */
export class Reception implements LinkEvents {
  /** For the protocols that XPaxos is compared with, which have frames of their own. */
  intercept: ((link: Link, frame: Uint8Array) => boolean) | undefined;
  private readonly parts: ReceptionParts;
  private readonly gate: Gate;
  private readonly lastProblems = new Map<ReplicaIndex, string>();
  private isRemoved = false;

  constructor(parts: ReceptionParts) {
    const { clock, engine, switchboard } = (this.parts = parts);
    this.gate = new Gate(clock, this.roster.cluster.windowBytes, {
      serve: (link, frame) => this.read(link, frame),
      refused: (link) => switchboard.lineOf(link)?.reply({ type: 'busy' }),
      guard: (action) => engine.guard(action),
    });
  }

  private get roster(): Roster {
    return this.parts.switchboard.roster;
  }

  enterEpoch(roster: Roster, hasSeat: boolean): void {
    this.parts.switchboard.enter(roster);
    this.lastProblems.clear();
    this.isRemoved = !hasSeat;
  }

  opened(link: Link): void {
    this.parts.engine.guard(() => {
      const line = this.parts.switchboard.open(link);
      this.tellView(line);
      if (line.index === undefined || this.isRemoved) return;
      this.lastProblems.delete(line.index);
      this.parts.engine.input({ type: 'link', peer: line.index, up: true });
      this.parts.client.linkUp(line.index);
    });
  }

  received(link: Link, frame: Uint8Array): void {
    if (this.intercept?.(link, frame)) return;
    this.parts.engine.guard(() =>
      link.replica === undefined ? this.gate.receive(link, frame) : this.read(link, frame),
    );
  }

  drained(link: Link): void {
    this.parts.switchboard.lineOf(link)?.drained();
    this.parts.engine.guard(() => this.parts.service.readers.advance());
  }

  closed(link: Link): void {
    const line = this.parts.switchboard.close(link);
    this.gate.forget(link);
    if (line) this.parts.service.forget(line);
    if (line?.index !== undefined && !this.isRemoved) this.lose(line.index, undefined);
  }

  unreachable(replica: ReplicaIndex, reason: XPaxosError): void {
    if (this.isRemoved || this.lastProblems.get(replica) === reason.message) return;
    this.lastProblems.set(replica, reason.message);
    logEvent(this.parts.logger, 'peer_unreachable', reason.message, {
      peer: this.roster.nameOf(replica),
      code: reason.code,
    });
    this.lose(replica, reason);
  }

  tellView(requester: Requester): void {
    const { epoch, startView: view } = this.parts.state;
    if (view > 0) requester.reply({ type: 'view-started', epoch, view });
  }

  private read(link: Link, frame: Uint8Array): void {
    const line = this.parts.switchboard.lineOf(link);
    if (!line || line.mismatch || this.isRemoved) return;
    const message = decodeMessage(frame, this.parts.crypto);
    if (message) line.isUnderstood = true;
    if (!line.isUnderstood && this.speaksOtherVersion(line, frame)) return;
    if (message?.type === 'metrics-request') this.parts.monitor?.serve(line);
    else if (message?.type === 'want-epochs') this.teach(line, message.after);
    else if (message && isFromClient(message)) this.parts.service.serve(line, link.peer, message);
    else if (line.index === undefined) link.close();
    else if (message) this.receiveFromPeer(line, line.index, message);
  }

  /** The link stays open, so that the other end, which has this one's hello, keeps the reason too. */
  private speaksOtherVersion(line: Line, frame: Uint8Array): boolean {
    const peer = this.roster.callerOf(line.outbox.link.peer)?.id ?? 'A client';
    const reason = (line.mismatch = wireMismatch(frame, peer));
    if (!reason) return false;
    if (line.index !== undefined) this.unreachable(line.index, reason);
    else logEvent(this.parts.logger, 'peer_unreachable', reason.message, { peer, code: reason.code });
    return true;
  }

  private receiveFromPeer(line: Line, from: ReplicaIndex, message: Exclude<Message, ClientMessage>): void {
    switch (message.type) {
      case 'hello':
        line.mismatch = this.parts.switchboard.mismatchWith(from, message);
        if (!line.mismatch) this.parts.opener.heldByPeers.set(this.roster.nameOf(from), message.versions);
        return line.mismatch ? this.unreachable(from, line.mismatch) : this.heardEpoch(line, message.epoch);
      case 'epochs':
        return this.parts.engine.input({ type: 'epochs', successions: message.successions });
      case 'probe':
      case 'probe-answer':
        return this.parts.monitor?.receive(line, message);
      case 'want-chunk':
        return this.parts.exchange.serveChunk(from, message.hash);
      case 'chunk':
        return this.parts.exchange.receiveChunk(from, message);
      case 'result-hashes': {
        const finding = this.parts.disputes.compare(this.roster, from, message);
        return finding === undefined ? undefined : logEvent(this.parts.logger, 'results_differ', finding);
      }
      default:
        if (isForClient(message)) this.parts.client.receive(from, message);
        else if (line.speaksOf(this.roster.epoch, message))
          this.parts.engine.input({ type: 'message', from, message });
    }
  }

  private heardEpoch(line: Line, epoch: number): void {
    const earlier = line.epoch;
    if (epoch <= (earlier ?? -1)) return;
    line.epoch = epoch;
    if (epoch < this.roster.epoch) return this.teach(line, epoch);
    if (epoch > this.roster.epoch || earlier === undefined) return;
    // Until now it may have dropped what it was sent.
    this.tellView(line);
    this.parts.engine.input({ type: 'link', peer: line.index!, up: true });
  }

  private teach(line: Line, epoch: number): void {
    this.parts.switchboard.teach(line, epoch);
    this.tellView(line);
  }

  private lose(peer: ReplicaIndex, reason: XPaxosError | undefined): void {
    this.parts.engine.guard(() => {
      this.parts.engine.input({ type: 'link', peer, up: false });
      this.parts.client.linkDown(peer, reason);
    });
  }
}
