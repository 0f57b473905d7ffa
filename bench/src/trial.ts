import { randomBytes } from 'node:crypto';
import { meter } from './costs.ts';
import type { Costs } from './costs.ts';
import { Ledger } from './ledger.ts';
import { runLoad } from './load.ts';
import type { Run } from './load.ts';
import { Sandbox } from './sandbox.ts';
import type { Setup, System, Target } from './system.ts';

/** A run ends at this much payload, and a cluster that has taken as much since its warm-up is replaced. */
const DISK_BUDGET_BYTES = 2 ** 30;

/** As shares of a run: a new cluster's warm-up, the one before each run, and a run of lone writes. */
const [FIRST_WARM_UP, LATER_WARM_UP, LONE_RUN] = [1, 1 / 6, 1 / 2];

export interface Settings extends Setup {
  readonly size: number;
  readonly seconds: number;
  readonly repeats: number;
  /** Replaces each system's own list. */
  readonly concurrency?: readonly number[] | undefined;
  /** Writes offered per second, for an open loop. */
  readonly rate?: number | undefined;
  /** Where the clusters keep their data. */
  readonly dir: string;
  /** The most payload that one system is sent, warm-ups included. */
  readonly totalBytes?: number;
}

export interface Measurement extends Run {
  readonly costs: Costs;
  /** It reached its limit on bytes before its time was up. */
  readonly endedEarly: boolean;
}

/** One system's part in a sweep. Its cluster waits, stopped but warm, while the others have their turns. */
export class Trial {
  readonly system: System;
  readonly concurrencies: readonly number[];
  private readonly settings: Settings;
  private readonly payload: Uint8Array;
  private readonly bytesPerRun: number;
  private sandbox: Sandbox | undefined;
  private target: Target | undefined;
  private ledger = new Ledger();
  private warmUpBytes = 0;

  constructor(system: System, concurrencies: readonly number[], settings: Settings) {
    this.system = system;
    this.concurrencies = concurrencies;
    this.settings = settings;
    this.payload = new Uint8Array(randomBytes(settings.size));
    const runs = FIRST_WARM_UP + settings.repeats * concurrencies.length * (1 + LATER_WARM_UP);
    this.bytesPerRun = Math.min(DISK_BUDGET_BYTES, (settings.totalBytes ?? Infinity) / runs);
  }

  async measure(concurrency: number): Promise<Measurement> {
    try {
      if (this.ledger.bytes - this.warmUpBytes >= DISK_BUDGET_BYTES) await this.close();
      if (!this.target) await this.start();
      this.sandbox!.signalAll('SIGCONT');
      if (this.system.fillsPageCache && concurrency > 1) await this.sandbox!.warmPageCache();
      await this.run(concurrency, LATER_WARM_UP);
      const costsPer = await meter(this.sandbox!, this.target!);
      const share = concurrency === 1 && this.concurrencies.length > 1 ? LONE_RUN : 1;
      const run = await this.run(concurrency, share);
      this.sandbox!.refuseCasualties();
      const endedEarly = run.operations >= this.mostWrites(share);
      return { ...run, endedEarly, costs: await costsPer(run.operations) };
    } catch (error) {
      const message = `${this.system.name} failed. ${String(error)}\n${this.sandbox?.logs() ?? ''}`;
      throw new Error(message.trimEnd(), { cause: error });
    }
  }

  /** Nothing of a system may go on in another's turn: heartbeats, or the writing of what it left unsynced. */
  async endTurn(): Promise<void> {
    // Many clients are never quiet, since each pings or redials.
    if (this.settings.clients > 1 && this.sandbox?.running().size) return this.close();
    if (!this.system.mustKeepRunning) this.sandbox?.signalAll('SIGSTOP');
    await this.sandbox?.sync();
  }

  async close(): Promise<void> {
    const { target, sandbox } = this;
    [this.target, this.sandbox, this.ledger] = [undefined, undefined, new Ledger()];
    this.warmUpBytes = 0;
    sandbox?.signalAll('SIGCONT');
    await target?.close();
    await sandbox?.close();
  }

  private async start(): Promise<void> {
    const { system, settings, concurrencies } = this;
    this.sandbox = new Sandbox(settings.dir);
    this.target = await system.start(this.sandbox, settings);
    // There the links are the limit, and draining each warm-up would take seconds.
    if (settings.topology === 'wide-area') return;
    // A lone write and a full batch take different paths, and the compiler must see each.
    for (const concurrency of concurrencies)
      await this.run(concurrency, FIRST_WARM_UP / concurrencies.length);
    const rest = (system.warmUpSeconds ?? 0) / settings.seconds - FIRST_WARM_UP;
    if (rest > 0) await this.run(concurrencies.at(-1)!, rest);
    this.warmUpBytes = this.ledger.bytes;
  }

  private mostWrites(share: number): number {
    return Math.ceil((Math.min(share, 1) * this.bytesPerRun) / this.payload.length);
  }

  private run(concurrency: number, share: number): Promise<Run> {
    const { rate, seconds } = this.settings;
    const load = { payload: this.payload, concurrency, rate, seconds: share * seconds };
    return runLoad(this.target!, this.ledger, { ...load, maxOperations: this.mostWrites(share) });
  }
}
