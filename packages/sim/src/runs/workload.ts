import { XPaxosError } from '@xpaxos/core';
import { RemoteClient, type ClientCore } from '@xpaxos/core/internal';
import type { Call, Operation } from '../checkers/history.ts';
import type { Episode } from '../faults/episode.ts';
import { RogueClient } from '../liars/rogue-client.ts';
import type { Process } from '../world/process.ts';
import type { SimClient } from '../world/sim-client.ts';
import type { RarePaths } from './rare-paths.ts';

const CLOSED = new XPaxosError('CLOSED', 'The simulated client was closed.');

/** Benign callers, remote and embedded, and in some runs a Byzantine one. */
export class Workload {
  /** The calls that got a result. */
  answered = 0;
  private readonly episode: Episode;
  private readonly paths: RarePaths;
  private readonly nextOperation: () => Operation;
  private readonly clients: SimClient[];
  /** Unsettled calls, and the process that waits for each. */
  private readonly waiting = new Map<Call, Process>();

  /** The Byzantine client stops its tricks when `episode` ends. */
  constructor(episode: Episode, paths: RarePaths, nextOperation: () => Operation) {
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
    const { sim, random } = episode;
    if (random.chance(0.02)) this.replaceClient();
    const embedded = random.chance(0.2) ? random.pick(sim.benign).running : undefined;
    const { process, events } = embedded ?? random.pick(this.clients).running;
    const core = events instanceof RemoteClient ? events.core : events.client;
    const call = (calls: number): void =>
      process.deliver(() => {
        for (let made = 0; made < calls && !core.closedBy; made++)
          this.call(core, process, embedded !== undefined);
      });
    const later = random.chance(0.3) ? random.integer(0, count) : 0;
    call(count - later);
    if (later > 0) episode.after(episode.deltas(0, 0.05), () => call(later));
  }

  private call(core: ClientCore, process: Process, isEmbedded: boolean): void {
    const { episode, paths } = this;
    const timeoutMs = episode.random.chance(0.1) ? episode.deltas(0.05, 6) : Infinity;
    const onSettled = (call: Call): void => {
      this.waiting.delete(call);
      if (call.error?.code === 'TIMEOUT') paths.reach('call timed out');
      if (call.error) return;
      this.answered++;
      if (isEmbedded) paths.reach('embedded call answered');
    };
    this.waiting.set(episode.sim.submit(this.nextOperation(), core, onSettled, timeoutMs), process);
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
