import type { AnyMachine, Signer, XPaxosError } from '@xpaxos/core';
import { isRead, type ClientCore, type Notice, type Roster, type Stack } from '@xpaxos/core/internal';
import { encodeCall, type Call, type Operation } from './checkers/history.ts';
import { fingerprint, readable } from './checkers/observed-machine.ts';
import { Referee } from './checkers/referee.ts';
import { Violation } from './checkers/violation.ts';
import { SimClient } from './world/sim-client.ts';
import { SimReplica, type ReplicaHooks } from './world/sim-replica.ts';
import { World, type WorldOptions } from './world/world.ts';

/** How long a cluster that should work is given, in units of Δ: many cycles of groups at the longest timeouts. */
const PATIENCE_IN_DELTAS = 4000;

const REMOVED_FROM = 1000;

/** A cluster of the shipped code in a simulated world. Every method that lets time pass throws the first Violation. */
export class Simulation {
  readonly machine: AnyMachine;
  readonly world: World;
  readonly referee: Referee;
  /** By index in the latest epoch. */
  replicas: readonly SimReplica[];
  /** Those, their twins, and the replicas that were removed. */
  readonly hosts: SimReplica[];
  readonly clients: SimClient[] = [];
  /** Machines that single hosts run from their next start, in place of the cluster's. */
  readonly machines = new Map<SimReplica, AnyMachine>();
  readonly noticeListeners = new Set<(replica: SimReplica, notice: Notice) => void>();
  /** The latest view that has started on a benign replica, in the latest epoch. */
  view = 0;
  private readonly hooks: ReplicaHooks;

  /** The replicas start when time first passes. */
  constructor(machine: AnyMachine, options: WorldOptions = {}, stack?: Stack) {
    this.machine = machine;
    const world = (this.world = new World(options, stack));
    const referee = (this.referee = new Referee(world));
    this.hooks = {
      machineFor: (replica, position) => referee.watch(replica, this.machineFor(replica), position),
      applied: (replica, position) => referee.applied(replica, position),
      notice: (replica, notice) => this.noticed(replica, notice),
      stopped: (replica, error) => referee.stopped(replica, error),
    };
    this.replicas = world.roster.everyone.map((index) => new SimReplica(world, index, this.hooks));
    this.hosts = [...this.replicas];
    world.scheduler.after(0, () => this.hosts.forEach((host) => host.start()));
  }

  get primary(): number {
    return this.world.roster.group(Math.max(this.view, 1)).primary;
  }

  /** The client that `commit` and `query` use. */
  get client(): SimClient {
    return this.clients[0] ?? this.addClient();
  }

  get benign(): SimReplica[] {
    return this.replicas.filter((replica) => this.referee.isBenign(replica));
  }

  addClient(signer?: Signer): SimClient {
    const { clientKeys } = this.world;
    const { length } = this.clients;
    // The oldest file that still leads to the cluster.
    let roster = this.world.roster.at(0)!;
    while (
      roster !== this.world.roster &&
      !this.benign.some((host) => this.isListed(host, roster) && this.isListed(host))
    )
      roster = this.world.roster.at(roster.epoch + 1)!;
    const key = signer ?? clientKeys[length % clientKeys.length]!;
    const client = new SimClient(this.world, `c${length}`, key, roster.file);
    client.core.listeners.add({ fault: (evidence) => this.referee.accused(client, evidence) });
    this.clients.push(client);
    return client;
  }

  /** Whether the key that it last started with has a seat there. */
  isListed({ publicKey }: SimReplica, roster: Roster = this.world.roster): boolean {
    return roster.indexOf(publicKey) !== undefined;
  }

  /** A second host with the replica's key and a copy of its disk. Set `network.isWired`, then start it. */
  addTwin(replica: number): SimReplica {
    this.referee.byzantine.add(replica);
    const twin = new SimReplica(this.world, replica, this.hooks, `${this.replicas[replica]!.id}'`);
    twin.disk.copyFrom(this.replicas[replica]!.disk);
    this.hosts.push(twin);
    return twin;
  }

  /** Makes a call and does not wait. */
  submit(
    operation: Operation,
    via: ClientCore = this.client.core,
    onSettled?: (call: Call) => void,
    timeoutMs = Infinity,
  ): Call {
    const signedBy = this.world.roster.callerOf(via.options.signer.publicKey)?.id;
    const call = this.referee.history.begin(operation, via, signedBy);
    const settle = (value: unknown, error: XPaxosError<string> | undefined): void => {
      this.world.trace?.(
        'call',
        `${call.id} ${error ? `fails with ${error.code}` : `returns ${readable(fingerprint(value))}`}`,
      );
      this.referee.settled(call, value, error);
      onSettled?.(call);
    };
    via.calls.submit(
      call.name,
      encodeCall(call),
      timeoutMs,
      (value, _, reply) => {
        call.wentRoundLog = isRead(reply);
        settle(value, undefined);
      },
      (error) => settle(undefined, error),
    );
    return call;
  }

  /** Runs until the call has its answer, and returns or throws that. */
  finish(call: Call): unknown {
    this.runUntil(() => call.settledAt !== undefined, `call ${call.id} (${call.name}) got no answer`);
    if (call.error) throw call.error;
    return call.value;
  }

  commit(name: string, argument?: unknown): unknown {
    return this.finish(this.submit({ kind: 'command', name, argument }));
  }

  query(name: string, argument?: unknown): unknown {
    return this.finish(this.submit({ kind: 'query', name, argument }));
  }

  crash(replica: number): void {
    this.replicas[replica]!.crash();
  }

  restart(replica: number): void {
    this.crash(replica);
    this.replicas[replica]!.start();
  }

  /** Stalls all traffic between these replicas and the other replicas. Clients reach both sides. */
  partition(side: readonly number[]): void {
    for (const a of this.hosts) {
      for (const b of this.hosts)
        if (side.includes(a.replica) !== side.includes(b.replica)) this.world.network.cut(a, b);
    }
  }

  heal(): void {
    this.world.network.mendAll();
  }

  /** Lets time pass, and stops early if `isDone` comes to hold. Says whether it does. */
  run(ms: number, isDone: () => boolean = () => false): boolean {
    const { violations } = this.referee;
    const isReached = this.world.scheduler.run(ms, () => violations.length > 0 || isDone());
    if (violations[0]) throw violations[0];
    return isReached;
  }

  runUntil(isDone: () => boolean, otherwise = 'the awaited condition never held'): void {
    if (!this.run(PATIENCE_IN_DELTAS * this.world.delta, isDone)) throw new Violation('progress', otherwise);
  }

  /** Shows that nothing is lost: after one more commit, every running benign replica has applied every step. */
  settle(): void {
    let position: unknown;
    this.client.core.commitNoop(Infinity, (result) => (position = result));
    this.runUntil(() => position !== undefined, 'the cluster does not commit');
    if (typeof position !== 'number') return this.settle();
    const reached = position;
    const running = (): SimReplica[] => this.benign.filter((replica) => replica.running);
    this.runUntil(
      () => running().every(({ runtime }) => runtime!.appliedPosition >= reached),
      'a benign replica does not catch up',
    );
    const isWhole = (): boolean => running().every((replica) => this.referee.hasAppliedAll(replica));
    if (!this.run(PATIENCE_IN_DELTAS * this.world.delta, isWhole)) {
      throw new Violation('durability', 'the cluster commits again, but without steps that it had applied');
    }
    this.referee.checkLinearizable();
    this.run(0);
  }

  /** For each start of a host. */
  protected machineFor(host: SimReplica): AnyMachine {
    return this.machines.get(host) ?? this.machine;
  }

  /** Every host takes its index in the new epoch. A new replica gets a host, which is not started. */
  private entered(replica: SimReplica, roster: Roster): void {
    const { world, referee } = this;
    const shared = Math.min(roster.epoch, world.roster.epoch);
    if (roster.at(shared)!.base?.head !== world.roster.at(shared)!.base?.head)
      referee.report(new Violation('one-order', `${replica.name} has entered another epoch ${shared}`));
    if (roster.epoch <= world.roster.epoch) return;
    const liars = this.hosts.filter((host) => !referee.isBenign(host));
    const ids = roster.cluster.replicas.map(({ id }) => id);
    world.roster = roster;
    this.view = 1;
    for (const [serial, host] of this.hosts.entries())
      host.replica = ids.includes(host.id) ? ids.indexOf(host.id) : REMOVED_FROM + serial;
    referee.byzantine.clear();
    for (const liar of liars) referee.byzantine.add(liar.replica);
    this.replicas = ids.map((id, index) => this.hosts.find(({ name }) => name === id) ?? this.addHost(index));
  }

  private addHost(replica: number): SimReplica {
    const host = new SimReplica(this.world, replica, this.hooks);
    this.hosts.push(host);
    return host;
  }

  private noticed(replica: SimReplica, notice: Notice): void {
    if (notice.type === 'epoch') this.entered(replica, notice.verifier.roster);
    if (
      notice.type === 'started' &&
      this.referee.isBenign(replica) &&
      replica.state?.epoch === this.world.roster.epoch
    )
      this.view = Math.max(this.view, notice.view);
    if (notice.type === 'load') this.referee.resumes(replica, notice.manifest?.position ?? 0);
    if (notice.type === 'fault') this.referee.accused(replica, notice.evidence);
    for (const listener of this.noticeListeners) listener(replica, notice);
  }
}
