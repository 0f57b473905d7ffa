import { messageOf, XPaxosError } from '../errors.ts';
import type { Execution } from '../machine/executor.ts';
import type { Clock } from '../ports.ts';
import type { Effect, Notice } from '../protocol/effects.ts';
import type { Input } from '../protocol/inputs.ts';
import type { Protocol } from '../protocol/replica.ts';
import { Applier, type ApplierParts } from './applier.ts';
import type { Journal } from './journal.ts';
import { RunningClock } from './running-clock.ts';

export type OutwardEffect = Notice | Extract<Effect, { type: 'send' | 'serve' }>;

export interface EngineListener {
  perform(effect: OutwardEffect): void;
  applied(execution: Execution): void;
  /** The state now stands at `appliedPosition`, from a checkpoint. */
  loaded(): void;
  /** The end of a turn, when all that could be done has been. */
  turned(): void;
  failed(error: XPaxosError): void;
}

/** The loop around the protocol: step, persist, send, apply. */
export class Engine {
  isStopped = false;
  private readonly protocol: Protocol;
  private readonly journal: Journal;
  private readonly clock: Clock;
  private readonly listener: EngineListener;
  private readonly applier: Applier;
  private readonly runningClock: RunningClock;
  private isTurnDue = false;
  private isLazyWriteDue = false;

  constructor(protocol: Protocol, parts: ApplierParts, listener: EngineListener) {
    const { journal, clock, roster } = parts;
    this.protocol = protocol;
    this.journal = journal;
    this.clock = clock;
    this.listener = listener;
    this.runningClock = new RunningClock(clock, roster.cluster.deltaMs / 2, () =>
      this.guard(() => this.tick()),
    );
    const repair = (input: Input, damage: string): void => {
      const remedy =
        'With no other replica to repair it from, this one stops. Nothing was deleted; restore a copy.';
      if (roster.n > 1) this.guard(() => this.input(input));
      else
        this.fail(
          new XPaxosError('DATA_CORRUPT', `${damage} in ${journal.storage.name} is damaged. ${remedy}`),
        );
    };
    journal.cache.onFailure = (error): void => this.fail(error);
    journal.cache.onDamage = (entries): void =>
      repair({ type: 'entries-damaged', entries }, `Entry ${entries[0]!.position}`);
    this.applier = new Applier(parts, {
      applied: (execution, ms) => this.applied(execution, ms),
      checkpointed: (manifest) => this.input({ type: 'checkpoint-taken', manifest }),
      loaded: (manifest) => {
        this.input({ type: 'loaded', manifest });
        listener.loaded();
      },
      checkpointDamaged: () => repair({ type: 'checkpoint-damaged', blocksLoading: true }, 'The checkpoint'),
      wake: () => this.requestTurn(),
    });
  }

  get appliedPosition(): number {
    return this.applier.position;
  }

  /** Whatever goes wrong in here stops this replica, and never reaches the transport or the application. */
  guard(action: () => void): void {
    if (this.isStopped) return;
    try {
      action();
    } catch (cause) {
      const message = `xpaxos has a bug, please report it: ${messageOf(cause)}`;
      this.fail(
        cause instanceof XPaxosError
          ? (cause as XPaxosError)
          : new XPaxosError('INTERNAL', message, { cause }),
      );
    }
  }

  input(input: Input): void {
    this.step(input);
    // A heartbeat that changes nothing needs no turn, which keeps an idle replica cheap.
    const isQuiet = input.type === 'message' && input.message.type === 'heartbeat' && !this.journal.isUrgent;
    if (!isQuiet || this.applier.position < this.protocol.final) this.requestTurn();
  }

  tick(): void {
    this.step({ type: 'tick' });
    this.isLazyWriteDue = this.journal.hasQueued;
    this.turn();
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
    if (effect.type === 'keep-chunks') {
      const kept = new Set([...effect.manifests.flatMap(({ chunks }) => chunks), ...this.applier.openChunks]);
      return this.journal.storage.keepChunks(kept, (error) => error && this.fail(error));
    }
    if (effect.type === 'load') {
      this.applier.load(effect.manifest);
      this.requestTurn();
    }
    this.listener.perform(effect);
  }

  /** Waits for the input that has already arrived, so that all of it shares one entry and one sync. */
  private requestTurn(): void {
    if (this.isTurnDue) return;
    this.isTurnDue = true;
    this.clock.defer(() => {
      this.isTurnDue = false;
      this.guard(() => this.turn());
    });
  }

  private turn(): void {
    // The disk starts first, and works while entries are applied.
    this.write();
    const { position } = this.applier;
    const { final } = this.protocol;
    this.applier.runUpTo(final);
    if (this.applier.position > position) this.write();
    if (this.protocol.final > final) this.requestTurn();
    if (!this.isStopped) this.listener.turned();
  }

  private write(): void {
    const { journal } = this;
    if (journal.isWriting) return;
    this.step({ type: 'disk-idle' });
    if (this.isStopped || !(journal.isUrgent || this.isLazyWriteDue)) return;
    this.isLazyWriteDue = false;
    journal.write((records) => {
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
