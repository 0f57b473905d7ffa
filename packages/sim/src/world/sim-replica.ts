import type { AnyMachine, Cluster, LinkEvents, Logger, Signer, XPaxosError } from '@xpaxos/core';
import { identify, Journal, resumeEpoch, type Notice, type ReplicaRuntime } from '@xpaxos/core/internal';
import { Disk } from './disk.ts';
import type { Node } from './network.ts';
import { Process } from './process.ts';
import type { World } from './world.ts';

export interface ReplicaHooks {
  /** The machine for each start of this node, which begins from the checkpoint at `position`. */
  machineFor(replica: SimReplica, position: number): AnyMachine;
  applied(replica: SimReplica, position: number): void;
  notice(replica: SimReplica, notice: Notice): void;
  stopped(replica: SimReplica, error: XPaxosError): void;
}

/** A host that runs the shipped runtime and protocol over a simulated disk, clock and network. */
export class SimReplica implements Node {
  readonly name: string;
  readonly id: string;
  /** Its index in the world's latest epoch. Once it is removed, a number that no replica has. */
  replica: number;
  /** The key of its last start. */
  signer: Signer;
  /** The cluster file that it starts with. */
  file: Cluster;
  members: Cluster;
  hasRun = false;
  readonly disk: Disk;
  running:
    | {
        readonly process: Process;
        readonly runtime: ReplicaRuntime;
        readonly events: LinkEvents;
        readonly journal: Journal;
      }
    | undefined;
  /** How far its wall clock is ahead. */
  skewMs = 0;
  /** Why it last stopped itself. */
  stoppedBy: XPaxosError | undefined;
  private readonly world: World;
  private readonly hooks: ReplicaHooks;

  constructor(world: World, replica: number, hooks: ReplicaHooks, name?: string) {
    this.world = world;
    this.hooks = hooks;
    this.id = world.roster.nameOf(replica);
    this.name = name ?? this.id;
    this.replica = replica;
    this.signer = world.replicaKeys[replica]!;
    this.members = this.file = world.roster.file;
    const jitter = world.random.fork();
    this.disk = new Disk(world.scheduler, () => world.delta * jitter.between(0.002, 0.01));
    world.network.nodes.push(this);
  }

  get publicKey(): string {
    return this.signer.publicKey;
  }

  get runtime(): ReplicaRuntime | undefined {
    return this.running?.runtime;
  }

  /** What it holds in memory, while it runs. */
  get state(): Journal['state'] | undefined {
    return this.running?.journal.state;
  }

  start(): void {
    const { crypto, roster, scheduler, network, cluster, stack, trace } = this.world;
    const signer = this.world.replicaKeys[this.replica];
    if (this.running || !signer) return;
    if (signer !== this.signer) [this.signer, this.file] = [signer, roster.file];
    const { hooks } = this;
    this.hasRun = true;
    trace?.(this.name, 'starts');
    const process = new Process(scheduler, () => this.skewMs);
    const filed = stack.verifier(this.file, crypto, signer.publicKey);
    const journal = new Journal(
      this.disk.storageFor(process),
      filed.crypto,
      cluster.windowBytes,
      stack.emptyState(crypto),
    );
    if (this.disk.isCorrupt) this.disk.setAside();
    this.disk.replay((record, extent) => journal.replay(record, extent));
    journal.endReplay();
    const verifier = resumeEpoch(filed, journal.state, signer.publicKey);
    this.members = verifier.roster.cluster;
    const machine = hooks.machineFor(this, journal.state.checkpoint?.manifest.position ?? 0);
    const log = (message: string): void => trace?.(this.name, message);
    const logger: Logger | undefined = trace && { info: log, warn: () => undefined, error: log };
    const runtime = stack.replica({
      identity: {
        ...identify(roster, signer.publicKey, machine, crypto),
        replacesLostData: this.disk.hasSetAside,
      },
      signer,
      verifier,
      machine,
      journal,
      clock: process,
      logger,
      observer: {
        applied: ({ entry }) => hooks.applied(this, entry.position),
        notice: (notice) => hooks.notice(this, notice),
        membersChanged: (members) => {
          this.members = members.cluster;
          network.dialSoon();
        },
        failed: (error) => {
          this.stoppedBy = error;
          this.end(false, false);
          hooks.stopped(this, error);
        },
      },
    });
    this.running = { process, runtime, events: runtime.links, journal };
    this.stoppedBy = undefined;
    runtime.start();
    network.dialSoon();
  }

  /** Like SIGKILL: peers see the connections end. */
  crash(keepsWrite = false): void {
    if (this.running) this.world.trace?.(this.name, 'crashes');
    this.end(false, keepsWrite);
  }

  /** Peers notice only the silence. */
  cutPower(keepsWrite = false): void {
    if (this.running) this.world.trace?.(this.name, 'loses power');
    this.end(true, keepsWrite);
  }

  shutDown(): void {
    const { running } = this;
    if (!running || running.runtime.client.closedBy) return;
    this.world.trace?.(this.name, 'shuts down');
    running.process.deliver(() =>
      running.runtime.close(() => this.running === running && this.end(false, true)),
    );
  }

  private end(isSilent: boolean, keepsWrite: boolean): void {
    if (!this.running) return;
    this.running.process.isAlive = false;
    this.running = undefined;
    this.disk.interrupt(keepsWrite);
    this.world.network.ended(this, isSilent);
  }
}
