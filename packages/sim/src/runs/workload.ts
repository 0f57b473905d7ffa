import { XPaxosError } from '@xpaxos/core';
import type { Call, Operation } from '../checkers/history.ts';
import type { Episode } from '../faults/episode.ts';
import { RogueClient } from '../liars/rogue-client.ts';
import type { Process } from '../world/process.ts';
import type { SimClient } from '../world/sim-client.ts';
import type { Audience, Caller } from './audience.ts';
import type { RarePaths } from './rare-paths.ts';

const DRAWS_FOR_QUERIES = 16;
const CLOSED = new XPaxosError('CLOSED', 'The simulated client was closed.');

/** Benign callers, remote and embedded, and in some runs a Byzantine one. */
export class Workload {
  /** The calls that got a result. */
  answered = 0;
  private readonly episode: Episode;
  private readonly paths: RarePaths;
  private readonly nextOperation: () => Operation;
  private readonly audiences: readonly Audience[];
  private readonly clients: SimClient[];
  /** Unsettled calls, and the process that waits for each. */
  private readonly waiting = new Map<Call, Process>();

  /** The Byzantine client stops its tricks when `episode` ends. */
  constructor(
    episode: Episode,
    paths: RarePaths,
    nextOperation: () => Operation,
    audiences: readonly Audience[],
  ) {
    this.audiences = audiences;
    const { sim, random } = episode;
    this.episode = episode;
    this.paths = paths;
    this.nextOperation = nextOperation;
    this.clients = [sim.client, ...Array.from({ length: random.integer(1, 2) }, () => this.newClient())];
    if (random.chance(0.25)) new RogueClient(episode, sim.world.clientKeys.at(-1)!, paths, nextOperation);
  }

  /** Whether every caller that is still alive has all its answers. */
  get isDone(): boolean {
    for (const process of this.waiting.values()) if (process.isAlive) return false;
    return true;
  }

  /** One caller makes `count` calls without waiting, in one bundle or a few. */
  burst(count: number): void {
    const { episode } = this;
    const { random } = episode;
    if (random.chance(0.02)) this.replaceClient();
    const caller = this.pickCaller(0.2);
    const call = (calls: number): void =>
      this.callAll(caller, Array.from({ length: calls }, this.nextOperation));
    const later = random.chance(0.3) ? random.integer(0, count) : 0;
    call(count - later);
    if (later > 0) episode.after(episode.deltas(0, 0.05), () => call(later));
    // Queries go round the log only while their caller has no command under way.
    episode.after(episode.deltas(0, 1.5), () => {
      const drawn = Array.from({ length: DRAWS_FOR_QUERIES }, this.nextOperation);
      this.callAll(
        this.pickCaller(0.4),
        drawn.filter(({ kind }) => kind === 'query'),
      );
    });
    for (const audience of this.audiences) {
      const visitor = random.chance(0.5) ? caller : this.pickCaller(0.6);
      visitor.process.deliver(() => visitor.core.closedBy ?? audience.visit(visitor));
    }
  }

  private pickCaller(embeddedChance: number): Caller {
    const { sim, random } = this.episode;
    const embedded = random.chance(embeddedChance) ? random.pick(sim.benign).running : undefined;
    if (embedded)
      return { process: embedded.process, core: embedded.runtime.client, local: embedded.runtime.state };
    const { running, core } = random.pick(this.clients);
    return { process: running.process, core, local: undefined };
  }

  private callAll(caller: Caller, operations: readonly Operation[]): void {
    caller.process.deliver(() => {
      for (const operation of operations) if (!caller.core.closedBy) this.call(caller, operation);
    });
  }

  private call({ core, process, local }: Caller, operation: Operation): void {
    const { episode, paths } = this;
    const timeoutMs = episode.random.chance(0.1) ? episode.deltas(0.05, 6) : Infinity;
    const onSettled = (call: Call): void => {
      this.waiting.delete(call);
      if (call.error?.code === 'TIMEOUT') paths.reach('call timed out');
      if (call.error) return;
      this.answered++;
      if (call.wentRoundLog) paths.reach('read answered round the log');
      if (local) paths.reach('embedded call answered');
    };
    this.waiting.set(episode.sim.submit(operation, core, onSettled, timeoutMs), process);
  }

  /** The last key is left to the Byzantine client, and benign ones often share one. */
  private newClient(): SimClient {
    const { sim, random } = this.episode;
    return sim.addClient(random.pick(sim.world.clientKeys.slice(0, -1)));
  }

  /** The first client stays, for the final checks. */
  private replaceClient(): void {
    this.clients.pop()!.core.close(CLOSED);
    this.clients.push(this.newClient());
    this.paths.reach('session closed');
  }
}
