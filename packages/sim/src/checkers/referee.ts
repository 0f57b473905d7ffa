import type { AnyMachine, XPaxosError } from '@xpaxos/core';
import { kindOf, proves, Verifier, type Evidence } from '@xpaxos/core/internal';
import type { Node } from '../world/network.ts';
import { EPOCH } from '../world/process.ts';
import type { SimReplica } from '../world/sim-replica.ts';
import type { World } from '../world/world.ts';
import { History, type Call } from './history.ts';
import { checkRealTime } from './linearizability.ts';
import { isAnswered, observe, type Step } from './observed-machine.ts';
import { OrderChecker } from './order.ts';
import { ReadChecker } from './reads.ts';
import { Violation } from './violation.ts';

/** Feeds a run to the checkers, and keeps the violations. It is told who is Byzantine, and ignores what they do. */
export class Referee {
  readonly history = new History();
  readonly order: OrderChecker;
  readonly reads = new ReadChecker();
  readonly byzantine = new Set<number>();
  readonly violations: Violation[] = [];
  /** As "r0 fork", for each accusation that a benign replica made. */
  readonly accusations = new Set<string>();
  /** How far agreed time may be ahead of real time. A run that bounds its clocks' skew sets this. */
  maxLeadMs = Infinity;
  private readonly world: World;
  private readonly stepsAtPosition = new Map([[0, 0]]);
  private readonly stepsTaken = new Map<SimReplica, number>();

  constructor(world: World) {
    this.world = world;
    this.order = new OrderChecker(this.history, world.cluster.idWindow);
  }

  isBenign({ replica }: SimReplica): boolean {
    return !this.byzantine.has(replica);
  }

  report(violation: Violation | undefined): void {
    if (!violation) return;
    this.world.trace?.('!!', violation.message);
    this.violations.push(violation);
  }

  /** For each start of a replica, from the checkpoint at `position`. */
  watch(replica: SimReplica, machine: AnyMachine, position = 0): AnyMachine {
    this.resumes(replica, position);
    return observe(machine, (step, kind) => {
      const place = this.placeOf(replica);
      if (kind === 'command') this.stepsTaken.set(replica, place + 1);
      if (!this.isBenign(replica)) return;
      if (kind === 'query') this.reads.evaluated(place, step);
      else this.report(this.order.stepped(replica.name, place, step));
      this.report(this.checkLead(replica, step));
    });
  }

  /** The number of steps that the replica's state stands for. */
  placeOf(replica: SimReplica): number {
    return this.stepsTaken.get(replica) ?? 0;
  }

  applied(replica: SimReplica, position: number): void {
    if (this.isBenign(replica)) this.stepsAtPosition.set(position, this.placeOf(replica));
  }

  /** Its state is replaced by the checkpoint at `position`. A wrong one shows in the steps that follow. */
  resumes(replica: SimReplica, position: number): void {
    const steps = this.stepsAtPosition.get(position);
    if (steps === undefined && this.isBenign(replica)) {
      this.report(
        new Violation('validity', `${replica.name} loads a checkpoint that no benign replica reached`),
      );
    }
    this.stepsTaken.set(replica, steps ?? 0);
  }

  settled(call: Call, value: unknown, error: XPaxosError<string> | undefined): void {
    this.history.settle(call, value, error);
    if (call.kind === 'query')
      return this.report(isAnswered(call) ? this.reads.queryAnswered(call) : undefined);
    this.report(this.order.settled(call));
    const place = this.order.placeOf(call);
    if (isAnswered(call) && place !== undefined) this.reads.commandAnswered(call, place);
  }

  /** The accuser is a replica or a client. */
  accused(accuser: Pick<Node, 'name' | 'replica'>, evidence: Evidence): void {
    const { roster, crypto } = this.world;
    const accused = roster.signerOf(evidence.signed);
    const signer = roster.cluster.replicas.findIndex(({ id }) => id === accused);
    const charge = `${accused} ${kindOf(evidence)}`;
    if (accuser.replica !== undefined && !this.byzantine.has(accuser.replica)) this.accusations.add(charge);
    if (!this.byzantine.has(signer)) {
      this.report(
        new Violation(
          'no-false-accusation',
          `${accuser.name} holds evidence against a benign replica: ${charge}`,
        ),
      );
    } else if (!proves(new Verifier(roster, crypto), evidence)) {
      this.report(
        new Violation('no-false-accusation', `${accuser.name}'s evidence of ${charge} does not hold offline`),
      );
    }
  }

  /** Only a failed disk or a lost seat may stop a benign replica, and nothing that it is sent may crash any. */
  stopped(replica: SimReplica, error: XPaxosError): void {
    if (error.code === 'STORAGE_FAILED' || (error.code === 'ANARCHY' && !this.isBenign(replica))) return;
    if (error.code === 'REMOVED' && this.world.roster.indexOf(replica.publicKey) === undefined) return;
    const detail =
      error.code === 'INTERNAL' ? ((error.cause as Error | undefined) ?? error).stack : error.message;
    this.report(new Violation('no-stop', `${replica.name} stopped with ${error.code}: ${detail ?? ''}`));
  }

  hasAppliedAll(replica: SimReplica): boolean {
    return replica.running !== undefined && this.stepsTaken.get(replica) === this.order.steps.length;
  }

  checkLinearizable(): void {
    this.report(checkRealTime(this.history.calls, (call) => this.order.placeOf(call)));
    this.report(this.reads.checkCallOrder());
  }

  /** For a step that was just taken, with good clocks and no liar at work. */
  checkLag(maxLagMs: number): void {
    const lag = this.realTime - (this.order.steps.at(-1)?.now ?? Infinity);
    if (lag > maxLagMs)
      this.report(new Violation('time', `agreed time is ${Math.round(lag)} ms behind real time`));
  }

  private get realTime(): number {
    return EPOCH + this.world.scheduler.now;
  }

  private checkLead(replica: SimReplica, { now }: Step): Violation | undefined {
    const lead = now - this.realTime;
    if (lead <= this.maxLeadMs) return undefined;
    return new Violation('time', `${replica.name} applied a call ${Math.round(lead)} ms ahead of real time`);
  }
}
