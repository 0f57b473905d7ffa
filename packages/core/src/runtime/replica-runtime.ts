import { ClientCore } from '../client/client-core.ts';
import type { Roster } from '../config/roster.ts';
import { XPaxosError } from '../errors.ts';
import { logEvent } from '../log-events.ts';
import type { AnyMachine } from '../machine/define-machine.ts';
import type { Execution } from '../machine/executor.ts';
import { pageBytesOf } from '../machine/pages.ts';
import type { Monitor } from '../monitor/monitor.ts';
import type { Clock, Logger, Signer, Transport } from '../ports.ts';
import type { Notice } from '../protocol/effects.ts';
import type { ReplicaIndex } from '../protocol/groups.ts';
import type { Stepper } from '../protocol/inputs.ts';
import { Protocol } from '../protocol/replica.ts';
import type { ClientMessage, ReplicaMessage } from '../wire/messages.ts';
import type { Identity } from '../wire/records.ts';
import type { Verifier } from '../wire/verifier.ts';
import { ChunkStore } from './chunk-store.ts';
import { ClientService } from './client-service.ts';
import { DataExchange } from './data-exchange.ts';
import { anarchy, logNotice, logUpgrade } from './describe.ts';
import { Disputes } from './disputes.ts';
import { Engine, type OutwardEffect } from './engine.ts';
import { failureLog } from './failure-log.ts';
import { removal } from './identity.ts';
import type { Journal } from './journal.ts';
import { LocalState } from './local-state.ts';
import { LogOpener } from './log-opener.ts';
import { PageStore } from './page-store.ts';
import { ReadQueue } from './read-queue.ts';
import { Reception } from './reception.ts';
import { ReplyDesk, type Requester } from './reply-desk.ts';
import { Switchboard } from './switchboard.ts';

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
export class ReplicaRuntime {
  /** The embedding application's calls take the same path as a remote client's. */
  readonly client: ClientCore;
  readonly protocol: Stepper;
  /** For the transport. */
  readonly links: Reception;
  readonly switchboard: Switchboard;
  readonly state: LocalState;
  protected readonly engine: Engine;
  private readonly options: RuntimeOptions;
  private roster: Roster;
  private self: ReplicaIndex;
  private readonly exchange: DataExchange;
  private readonly disputes: Disputes;
  private readonly service: ClientService;
  private readonly local: Requester;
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
    const switchboard = (this.switchboard = new Switchboard(roster, machine, journal.state));
    const opener = new LogOpener(options, protocol);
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
        opening: (input) => opener.inputsFor(input),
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
    this.client = new ClientCore({
      signer,
      verifier,
      clock,
      send: (to, message) => this.sendAsClient(to, message),
    });
    const { service, exchange, client } = this;
    const served = { switchboard, engine, service, exchange, disputes, opener, client };
    this.links = new Reception({
      ...served,
      crypto,
      clock,
      logger,
      monitor: options.monitor,
      state: journal.state,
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
      machineVersion: () => this.engine.machineStatus.version,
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
    this.links.tellView(this.local);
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

  private enterEpoch(verifier: Verifier): void {
    const { logger, observer, signer } = this.options;
    const { roster } = verifier;
    const before = this.roster.cluster.replicas[this.self]!;
    const replica = roster.indexOf(signer.publicKey);
    if (replica !== undefined) observer.membersChanged?.({ cluster: roster.cluster, replica });
    this.links.enterEpoch(roster, replica !== undefined);
    if (replica === undefined) return;
    [this.roster, this.self] = [roster, replica];
    this.client.enterEpoch(verifier);
    const { address } = roster.cluster.replicas[replica]!;
    if (address === before.address) return;
    const message = `This replica's address is now ${address}. Restart it there; until then clients cannot connect to it.`;
    logEvent(logger, 'address_changed', message, { address });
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
        return this.engine.fail(removal(this.switchboard.roster, this.options.signer.publicKey)!);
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
    this.options.monitor?.tally.applied(execution);
    logUpgrade(this.options.logger, execution);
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
