import { messageOf, XPaxosError } from '../errors.ts';
import { MAX_VERSIONS } from '../machine/define-machine.ts';
import type { Execution, Executor } from '../machine/executor.ts';
import { versionsOf } from '../machine/versions.ts';
import type { Clock, Hash } from '../ports.ts';
import type { Effect, Notice } from '../protocol/effects.ts';
import type { Input, Stepper } from '../protocol/inputs.ts';
import type { MessageOf } from '../wire/messages.ts';
import { Applier, type ApplierParts } from './applier.ts';
import type { Journal } from './journal.ts';
import { RunningClock } from './running-clock.ts';

export type OutwardEffect = Notice | Extract<Effect, { type: 'send' | 'send-frame' | 'serve' }>;

export interface EngineListener {
  perform(effect: OutwardEffect): void;
  /** What to step with in place of an input, while no bundle has been applied. */
  opening(input: Input): Input[];
  applied(execution: Execution): void;
  /** The state now stands at `appliedPosition`, from a checkpoint. */
  loaded(): void;
  /** A sync has begun or ended. */
  writing?(isWriting: boolean): void;
  /** The end of a turn, when all that could be done has been. */
  turned(): void;
  failed(error: XPaxosError): void;
}

/** The loop around the protocol: step, persist, send, apply. */
export class Engine {
  isStopped = false;
  private readonly protocol: Stepper;
  private readonly journal: Journal;
  private readonly clock: Clock;
  private readonly listener: EngineListener;
  private readonly parts: ApplierParts;
  private readonly applier: Applier;
  private readonly runningClock: RunningClock;
  private isTurnDue = false;
  private isLazyWriteDue = false;

  constructor(protocol: Stepper, parts: ApplierParts, listener: EngineListener) {
    const { journal, chunks, pages, clock, roster } = (this.parts = parts);
    this.protocol = protocol;
    this.journal = journal;
    this.clock = clock;
    this.listener = listener;
    this.runningClock = new RunningClock(clock, roster.cluster.deltaMs / 2, () =>
      this.guard(() => this.tick()),
    );
    journal.cache.onFailure = (error): void => this.fail(error);
    chunks.onFailure = (error): void => error && this.fail(error);
    chunks.inUse = (): Hash[] => this.applier.inUse;
    pages.wake = (): void => this.requestTurn();
    journal.cache.onDamage = (entries): void =>
      this.repair(`Entry ${entries[0]!.position}`, { type: 'entries-damaged', entries });
    this.applier = new Applier(parts, {
      applied: (execution, ms) => this.applied(execution, ms),
      checkpointed: (manifest) => this.input({ type: 'checkpoint-taken', manifest }),
      loaded: (manifest) => {
        this.input({ type: 'loaded', manifest });
        listener.loaded();
      },
      checkpointDamaged: () =>
        this.repair('The checkpoint', { type: 'checkpoint-damaged', blocksLoading: true }),
      wake: () => this.requestTurn(),
    });
  }

  get appliedPosition(): number {
    return this.applier.position;
  }

  /** Undefined while a checkpoint is being loaded. */
  get executor(): Executor | undefined {
    return this.applier.executor;
  }

  get machineStatus(): MessageOf<'status'>['machine'] {
    const { machine, journal } = this.parts;
    const running = this.executor?.machine;
    const manifest = journal.state.checkpoint?.manifest;
    return {
      name: machine.name,
      version: running?.began && running.id.version,
      holds: versionsOf(machine),
      needs:
        running?.neededAfter(manifest).slice(0, MAX_VERSIONS) ?? (manifest ? [manifest.machineVersion] : []),
    };
  }

  /** Tells the protocol of damage, or stops if there is no peer to repair it from. */
  repair(damage: string, input?: Input): void {
    if (this.parts.roster.peers.length > 1) return input && this.guard(() => this.input(input));
    const remedy =
      'With no other replica to repair it from, this one stops. Nothing was deleted; use "xpaxos restore" on a backup.';
    this.fail(
      new XPaxosError('DATA_CORRUPT', `${damage} in ${this.journal.storage.name} is damaged. ${remedy}`),
    );
  }

  /** For what may be called from within a step. */
  inputLater(input: Input): void {
    this.clock.defer(() => this.guard(() => this.input(input)));
  }

  /** Whatever goes wrong in here stops this replica, and never reaches the transport or the application. */
  guard(action: () => void): void {
    if (this.isStopped) return;
    try {
      action();
    } catch (cause) {
      const message = `xpaxos has a bug, please report it: ${messageOf(cause)}`;
      this.fail(cause instanceof XPaxosError ? cause : new XPaxosError('INTERNAL', message, { cause }));
    }
  }

  input(input: Input): void {
    const isOpening = this.executor && this.executor.machine.began === undefined;
    if (isOpening) for (const each of this.listener.opening(input)) this.step(each);
    else this.step(input);
    // A heartbeat that changes nothing needs no turn, which keeps an idle replica cheap.
    const isQuiet = input.type === 'message' && input.message.type === 'heartbeat' && !this.journal.isUrgent;
    if (!isQuiet || this.applier.position < this.protocol.final) this.requestTurn();
  }

  tick(): void {
    this.step({ type: 'tick' });
    this.isLazyWriteDue = this.journal.hasQueued;
    this.turn();
  }

  /** Waits for the input that has already arrived, so that all of it shares one entry and one sync. */
  requestTurn(): void {
    if (this.isTurnDue) return;
    this.isTurnDue = true;
    this.clock.defer(() => {
      this.isTurnDue = false;
      this.guard(() => this.turn());
    });
  }

  fail(error: XPaxosError): void {
    if (this.isStopped) return;
    this.stop();
    this.listener.failed(error);
  }

  stop(): void {
    this.isStopped = true;
    this.runningClock.stop();
    this.applier.stop();
  }

  private step(input: Input): void {
    if (this.isStopped) return;
    for (const effect of this.protocol.step(input, this.runningClock.read())) this.perform(effect);
    this.runningClock.tickBy(this.protocol.wakeAt);
  }

  private perform(effect: Effect): void {
    if (this.isStopped) return;
    if (effect.type === 'persist') return this.journal.queue(effect);
    if (effect.type === 'keep-chunks') return this.parts.chunks.keep(effect);
    if (effect.type === 'evaluate') return this.parts.reads.add(effect.batch);
    if (effect.type === 'epoch') {
      this.parts.roster = effect.verifier.roster;
      this.parts.reads.dropBatches();
    }
    if (effect.type === 'transfer') this.applier.follow(effect.manifest);
    if (effect.type === 'load') {
      this.applier.load(effect.manifest);
      this.requestTurn();
    }
    this.listener.perform(effect);
  }

  private turn(): void {
    // The disk starts first, and works while entries are applied.
    this.write();
    const { position } = this.applier;
    const { final } = this.protocol;
    this.applier.runUpTo(final);
    if (this.applier.position > position) this.write();
    this.journal.cache.release(Math.min(this.applier.position, this.journal.state.receipted));
    if (this.protocol.final > final) this.requestTurn();
    if (!this.isStopped) this.listener.turned();
  }

  private write(): void {
    const { journal } = this;
    if (journal.isWriting) return;
    this.step({ type: 'disk-idle' });
    if (this.isStopped || !(journal.isUrgent || this.isLazyWriteDue)) return;
    this.isLazyWriteDue = false;
    this.listener.writing?.(true);
    journal.write((records) => {
      this.listener.writing?.(false);
      if (records instanceof XPaxosError) this.fail(records);
      else this.guard(() => this.input({ type: 'synced', records }));
    });
  }

  private applied(execution: Execution, ms: number): void {
    const { entry, previous, digest, tree } = execution;
    this.listener.applied(execution);
    const { position, head } = entry;
    this.step({ type: 'applied', applied: { position, head, previous, digest, root: tree.root, ms } });
  }
}
