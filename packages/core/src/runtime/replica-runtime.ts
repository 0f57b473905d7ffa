import { ClientCore } from '../client/client-core.ts';
import type { Roster } from '../config/roster.ts';
import { XPaxosError } from '../errors.ts';
import { logEvent } from '../log-events.ts';
import type { AnyMachine } from '../machine/define-machine.ts';
import type { Execution } from '../machine/executor.ts';
import { pageBytesOf } from '../machine/pages.ts';
import type { Monitor } from '../monitor/monitor.ts';
import type { Clock, Link, LinkEvents, Logger, Signer, Transport } from '../ports.ts';
import type { Notice } from '../protocol/effects.ts';
import type { ReplicaIndex } from '../protocol/groups.ts';
import type { Stepper } from '../protocol/inputs.ts';
import { Protocol } from '../protocol/replica.ts';
import { decodeMessage, isForClient, isFromClient } from '../wire/messages.ts';
import type { ClientMessage, Message, ReplicaMessage } from '../wire/messages.ts';
import type { Identity } from '../wire/records.ts';
import type { Verifier } from '../wire/verifier.ts';
import { wireMismatch } from '../wire/wire-version.ts';
import { ChunkStore } from './chunk-store.ts';
import { ClientService } from './client-service.ts';
import { DataExchange } from './data-exchange.ts';
import { anarchy, logNotice } from './describe.ts';
import { Disputes } from './disputes.ts';
import { Engine, type OutwardEffect } from './engine.ts';
import { failureLog } from './failure-log.ts';
import { Gate } from './gate.ts';
import { removal } from './identity.ts';
import type { Journal } from './journal.ts';
import { LocalState } from './local-state.ts';
import { LogOpener } from './log-opener.ts';
import { PageStore } from './page-store.ts';
import { ReadQueue } from './read-queue.ts';
import { ReplyDesk, type Requester } from './reply-desk.ts';
import { Switchboard, type Line } from './switchboard.ts';

export interface RuntimeObserver {
  notice?(notice: Notice): void;
  applied?(execution: Execution): void;
  /** For the transport. */
  membersChanged?: Transport['update'];
  /** The replica has stopped itself. */
  failed(error: XPaxosError): void;
}

export interface RuntimeOptions {
  readonly identity: Identity;
  readonly signer: Signer;
  readonly verifier: Verifier;
  readonly machine: AnyMachine;
  /** Already replayed. */
  readonly journal: Journal;
  readonly clock: Clock;
  readonly logger: Logger | undefined;
  readonly observer: RuntimeObserver;
  readonly monitor?: Monitor;
  readonly acceptNewResults?: boolean;
}

function xpaxosFor({ identity, signer, verifier, journal, acceptNewResults }: RuntimeOptions): Protocol {
  return new Protocol(identity, signer, verifier, journal.state, acceptNewResults ?? false);
}

/** One running replica: it joins the protocol's engine to links, clients, and the application that embeds it. */
export class ReplicaRuntime implements LinkEvents {
  /** The embedding application's calls take the same path as a remote client's. */
  readonly client: ClientCore;
  readonly protocol: Stepper;
  readonly switchboard: Switchboard;
  readonly state: LocalState;
  protected readonly engine: Engine;
  private readonly options: RuntimeOptions;
  private roster: Roster;
  private self: ReplicaIndex;
  private readonly exchange: DataExchange;
  private readonly opener: LogOpener;
  private readonly gate: Gate;
  private readonly disputes: Disputes;
  private readonly service: ClientService;
  private readonly local: Requester;
  private readonly lastProblems = new Map<ReplicaIndex, string>();
  private removedBy: XPaxosError | undefined;
  private whenClosed: (() => void) | undefined;

  constructor(
    options: RuntimeOptions,
    protocol: Stepper = xpaxosFor(options),
    replies: ReplyDesk = new ReplyDesk(),
  ) {
    const { identity, signer, verifier, machine, journal, clock, logger } = (this.options = options);
    const roster = (this.roster = verifier.roster);
    this.self = roster.indexOf(signer.publicKey)!;
    const { crypto } = verifier;
    this.protocol = protocol;
    const switchboard = (this.switchboard = new Switchboard(roster, identity.replica, machine));
    this.opener = new LogOpener(options, protocol);
    const onFailure = failureLog(logger, clock);
    const chunks = new ChunkStore(journal.storage, crypto);
    const pages = new PageStore(chunks, crypto, pageBytesOf(roster.cluster));
    const reads = new ReadQueue(clock);
    const parts = { roster, crypto, clock, journal, chunks, pages };
    reads.onAnswered = (batch, answers): void => this.service.readAnswered(batch, answers);
    const engine = (this.engine = new Engine(
      this.protocol,
      { ...parts, machine, reads, onFailure },
      {
        perform: (effect) => this.perform(effect),
        opening: (input) => this.opener.inputsFor(input),
        applied: (execution) => this.applied(execution),
        loaded: () => this.loaded(),
        writing: (isWriting) => options.monitor?.tally.writing(isWriting),
        turned: () => this.turned(),
        failed: (error) => this.failed(error),
      },
    ));
    this.exchange = new DataExchange({ ...parts, logger, switchboard, engine });
    const disputes = (this.disputes = new Disputes(crypto, identity.replica));
    this.service = new ClientService({ ...parts, protocol, engine, disputes, verifier, replies });
    const caller = roster.callerOf(signer.publicKey)!;
    this.state = new LocalState({ protocol: this.protocol, engine, reads, pages, clock, caller });
    this.gate = new Gate(clock, roster.cluster.windowBytes, {
      serve: (link, frame) => this.read(link, frame),
      refused: (link) => switchboard.lineOf(link)?.reply({ type: 'busy' }),
      guard: (action) => engine.guard(action),
    });
    this.client = new ClientCore({
      signer,
      verifier,
      clock,
      send: (to, message) => this.sendAsClient(to, message),
    });
    this.local = {
      isBehind: false,
      reply: (message) => clock.defer(() => this.client.receive(this.self, message)),
    };
    options.monitor?.attach(() => ({
      roster: this.roster,
      self: this.self,
      protocol: this.protocol,
      state: journal.state,
      applied: this.appliedPosition,
      lineTo: (peer) => this.switchboard.peer(peer),
    }));
  }

  get appliedPosition(): number {
    return this.engine.appliedPosition;
  }

  /** Those that the state refers to. Undefined while a checkpoint is being loaded. */
  get pagesInUse(): readonly string[] | undefined {
    return this.engine.executor?.pages;
  }

  start(): void {
    this.client.linkUp(this.self);
    this.tellView(this.local);
    this.engine.guard(() => this.engine.tick());
  }

  /** Hands its views over first, so that the others need not wait for it. */
  close(done: () => void): void {
    this.client.close(new XPaxosError('CLOSED', 'The replica was closed. Open it again to make calls.'));
    if (this.engine.isStopped) return done();
    const cancel = this.options.clock.after(4 * this.roster.cluster.deltaMs, () => this.whenClosed?.());
    this.whenClosed = () => {
      this.whenClosed = undefined;
      cancel();
      this.engine.stop();
      this.exchange.stop();
      this.switchboard.flush();
      done();
    };
    this.engine.guard(() => {
      this.engine.input({ type: 'closing' });
      this.engine.tick();
    });
  }

  opened(link: Link): void {
    this.engine.guard(() => {
      const line = this.switchboard.open(link);
      this.tellView(line);
      if (line.index === undefined || this.removedBy) return;
      this.lastProblems.delete(line.index);
      this.engine.input({ type: 'link', peer: line.index, up: true });
      this.client.linkUp(line.index);
    });
  }

  received(link: Link, frame: Uint8Array): void {
    this.engine.guard(() =>
      link.replica === undefined ? this.gate.receive(link, frame) : this.read(link, frame),
    );
  }

  drained(link: Link): void {
    this.switchboard.lineOf(link)?.drained();
    this.engine.guard(() => this.service.readers.advance());
  }

  closed(link: Link): void {
    const line = this.switchboard.close(link);
    this.gate.forget(link);
    if (line) this.service.forget(line);
    if (line?.index !== undefined && !this.removedBy) this.lose(line.index, undefined);
  }

  unreachable(replica: ReplicaIndex, reason: XPaxosError): void {
    if (this.removedBy || this.lastProblems.get(replica) === reason.message) return;
    this.lastProblems.set(replica, reason.message);
    logEvent(this.options.logger, 'peer_unreachable', reason.message, {
      peer: this.roster.nameOf(replica),
      code: reason.code,
    });
    this.lose(replica, reason);
  }

  private read(link: Link, frame: Uint8Array): void {
    const line = this.switchboard.lineOf(link);
    if (!line || line.mismatch || this.removedBy) return;
    const message = decodeMessage(frame, this.options.verifier.crypto);
    if (message) line.isUnderstood = true;
    if (!line.isUnderstood && this.speaksOtherVersion(line, frame)) return;
    if (message?.type === 'metrics-request') this.options.monitor?.serve(line);
    else if (message?.type === 'want-epochs') this.teach(line, message.after);
    else if (message && isFromClient(message)) this.service.serve(line, link.peer, message);
    else if (line.index === undefined) link.close();
    else if (message) this.receiveFromPeer(line, line.index, message);
  }

  /** The link stays open, so that the other end, which has this one's hello, keeps the reason too. */
  private speaksOtherVersion(line: Line, frame: Uint8Array): boolean {
    const peer = this.roster.callerOf(line.outbox.link.peer)?.id ?? 'A client';
    const reason = (line.mismatch = wireMismatch(frame, peer));
    if (!reason) return false;
    if (line.index !== undefined) this.unreachable(line.index, reason);
    else logEvent(this.options.logger, 'peer_unreachable', reason.message, { peer, code: reason.code });
    return true;
  }

  private receiveFromPeer(line: Line, from: ReplicaIndex, message: Exclude<Message, ClientMessage>): void {
    switch (message.type) {
      case 'hello':
        line.mismatch = this.switchboard.mismatchWith(from, message);
        if (!line.mismatch) this.opener.heldByPeers.set(this.roster.nameOf(from), message.versions);
        return line.mismatch ? this.unreachable(from, line.mismatch) : this.heardEpoch(line, message.epoch);
      case 'epochs':
        return this.engine.input({ type: 'epochs', successions: message.successions });
      case 'probe':
      case 'probe-answer':
        return this.options.monitor?.receive(line, message);
      case 'want-chunk':
        return this.exchange.serveChunk(from, message.hash);
      case 'chunk':
        return this.exchange.receiveChunk(from, message);
      case 'result-hashes': {
        const finding = this.disputes.compare(this.roster, from, message);
        return finding === undefined ? undefined : logEvent(this.options.logger, 'results_differ', finding);
      }
      default:
        if (isForClient(message)) this.client.receive(from, message);
        else if (line.speaksOf(this.roster.epoch, message))
          this.engine.input({ type: 'message', from, message });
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
    this.engine.input({ type: 'link', peer: line.index!, up: true });
  }

  private teach(line: Line, epoch: number): void {
    this.switchboard.teach(line, epoch);
    this.tellView(line);
  }

  private enterEpoch(verifier: Verifier): void {
    const { logger, observer, signer } = this.options;
    const { roster } = verifier;
    const before = this.roster.cluster.replicas[this.self]!;
    const replica = roster.indexOf(signer.publicKey);
    if (replica !== undefined) observer.membersChanged?.({ cluster: roster.cluster, replica });
    this.switchboard.enter(roster);
    this.removedBy = removal(roster, signer.publicKey);
    if (replica === undefined) return;
    [this.roster, this.self] = [roster, replica];
    this.lastProblems.clear();
    this.client.enterEpoch(verifier);
    const { address } = roster.cluster.replicas[replica]!;
    if (address === before.address) return;
    const message = `This replica's address is now ${address}. Restart it there; until then clients cannot connect to it.`;
    logEvent(logger, 'address_changed', message, { address });
  }

  private lose(peer: ReplicaIndex, reason: XPaxosError | undefined): void {
    this.engine.guard(() => {
      this.engine.input({ type: 'link', peer, up: false });
      this.client.linkDown(peer, reason);
    });
  }

  private tellView(requester: Requester): void {
    const { epoch, startView: view } = this.options.journal.state;
    if (view > 0) requester.reply({ type: 'view-started', epoch, view });
  }

  private tellClients(message: ReplicaMessage): void {
    this.local.reply(message);
    this.switchboard.tellEveryone(message);
  }

  private sendAsClient(to: readonly ReplicaIndex[], message: ClientMessage): void {
    this.switchboard.send(to, message);
    if (!to.includes(this.self)) return;
    const { clock, signer } = this.options;
    clock.defer(() => this.engine.guard(() => this.service.serve(this.local, signer.publicKey, message)));
  }

  private perform(effect: OutwardEffect): void {
    if (effect.type === 'send') return this.switchboard.send(effect.to, effect.message);
    if (effect.type === 'send-frame')
      return effect.to.forEach((to) => this.switchboard.peer(to)?.outbox.send(effect.frame));
    if (effect.type === 'serve') return this.exchange.serveEntries(effect);
    if (this.options.logger) logNotice(this.options.logger, this.roster, effect);
    this.options.observer.notice?.(effect);
    this.options.monitor?.notice(effect);
    this.service.notice(effect);
    switch (effect.type) {
      case 'epoch':
        return this.enterEpoch(effect.verifier);
      case 'removed':
        this.switchboard.flush();
        return this.engine.fail(this.removedBy!);
      case 'receipt':
        return this.disputes.receipted(effect.receipt.position);
      case 'disputed':
        return this.disputes
          .messages()
          .forEach((message) => this.switchboard.send(this.roster.everyone, message));
      case 'transfer':
        return this.exchange.fetch(effect.manifest);
      case 'load':
        return this.disputes.receipted(Infinity);
      case 'recovered':
        return this.options.journal.storage.discardSetAside((error) => error && this.engine.fail(error));
      case 'started':
        return this.tellClients({ type: 'view-started', epoch: this.roster.epoch, view: effect.view });
      case 'fault':
        return this.tellClients({ type: 'fault', evidence: effect.evidence });
      case 'recovering':
        return this.recover();
      case 'anarchy':
        return this.engine.fail(anarchy(effect.position, this.roster.t));
      default:
    }
  }

  /** A receipt for a bundle signed just now covers everything that was final before the data was lost. */
  private recover(): void {
    this.client.commitNoop(Infinity, (position) => {
      if (this.client.closedBy) return;
      if (position instanceof XPaxosError) {
        this.options.clock.after(this.roster.cluster.deltaMs, () => this.recover());
        return;
      }
      this.state.whenApplied(position, () => this.engine.inputLater({ type: 'noop-applied', position }));
    });
  }

  private applied(execution: Execution): void {
    this.service.applied(execution);
    this.disputes.applied(execution, this.options.journal.state.receipted);
    this.options.observer.applied?.(execution);
    this.options.monitor?.tally.applied(execution.entry);
    this.state.moved();
  }

  private loaded(): void {
    const position = this.appliedPosition;
    logEvent(this.options.logger, 'checkpoint_loaded', `Loaded the checkpoint at position ${position}.`, {
      position,
    });
    this.service.readers.changed(this.appliedPosition);
    this.state.moved();
  }

  private turned(): void {
    this.exchange.advance();
    this.service.readers.advance();
    if (this.protocol.isSettled && !this.options.journal.isWriting) this.whenClosed?.();
  }

  private failed(error: XPaxosError): void {
    logEvent(this.options.logger, 'stopped', `This replica has stopped. ${error.message}`, {
      code: error.code,
    });
    this.client.close(
      new XPaxosError('CLOSED', `The replica has stopped. ${error.message}`, { cause: error }),
    );
    this.exchange.stop();
    this.options.observer.failed(error);
    this.whenClosed?.();
  }
}
