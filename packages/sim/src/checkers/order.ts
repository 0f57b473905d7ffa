import type { Call, History } from './history.ts';
import { fingerprint, isAnswered, outcomeOf, readable, type Step } from './observed-machine.ts';
import { Violation } from './violation.ts';

export const ADVICE =
  'A machine must use only its state, its argument and its context: no clock, no randomness, and no variable outside the state';

function describe({ name, id }: Pick<Step, 'name' | 'id'>): string {
  return `call ${String(id)} (${name})`;
}

function isSameInput(a: Step, b: Step): boolean {
  const isSameCall = a.id === b.id && a.name === b.name && a.argument === b.argument;
  return isSameCall && a.now === b.now && a.caller === b.caller && a.index === b.index;
}

/** Holds every command of every benign replica, and every answer to one, against one sequence. */
export class OrderChecker {
  /** The steps in the order that the first replica to get there took them. */
  readonly steps: Step[] = [];
  private readonly history: History;
  private readonly idWindow: number;
  private readonly places = new Map<unknown, number>();
  /** The most steps that each replica has taken in any of its runs. */
  private readonly furthest = new Map<string, number>();
  private readonly latestOfCaller = new Map<object, number>();

  constructor(history: History, idWindow = Infinity) {
    this.idWindow = idWindow;
    this.history = history;
  }

  placeOf(call: Call): number | undefined {
    return this.places.get(call.id);
  }

  /** `place` counts the replica's steps since it last started. */
  stepped(replica: string, place: number, step: Step): Violation | undefined {
    const isReplay = place < (this.furthest.get(replica) ?? 0);
    if (!isReplay) this.furthest.set(replica, place + 1);
    const agreed = this.steps[place];
    if (!agreed) return this.extend(replica, step);
    if (!isSameInput(agreed, step)) {
      const detail = `${replica} applied ${describe(step)} at ${step.now} as step ${place}, which was ${describe(agreed)} at ${agreed.now}`;
      return new Violation(isReplay ? 'no-rollback' : 'one-order', detail);
    }
    if (agreed.outcome === step.outcome) return undefined;
    const detail = `${describe(step)}, step ${place}, gave ${readable(step.outcome)} on ${replica} but ${readable(agreed.outcome)} before. ${ADVICE}`;
    return new Violation('determinism', detail);
  }

  settled(call: Call): Violation | undefined {
    const step = this.steps[this.places.get(call.id) ?? -1];
    if (!isAnswered(call)) {
      const isBroken = call.error!.outcome === 'not-applied' && step;
      return isBroken
        ? new Violation('right-result', `${describe(call)} was applied, but failed as not applied`)
        : undefined;
    }
    const outcome = outcomeOf(call);
    if (step?.outcome === outcome) return undefined;
    const truth = step ? `it gave ${readable(step.outcome)}` : 'no benign replica applied it';
    return new Violation(
      'right-result',
      `a client accepted ${readable(outcome)} for ${describe(call)}, but ${truth}`,
    );
  }

  private extend(replica: string, step: Step): Violation | undefined {
    const call = typeof step.id === 'number' ? this.history.calls[step.id] : undefined;
    const earlier = this.steps[this.places.get(step.id) ?? -1];
    const isRepeat = earlier && (call?.once === undefined || step.now - earlier.now <= this.idWindow);
    const previous = this.steps.at(-1);
    this.places.set(step.id, this.steps.push(step) - 1);
    const applied = `${replica} applied ${describe(step)}`;
    if (call?.name !== step.name || fingerprint(call.argument) !== step.argument) {
      return new Violation('validity', `${applied}, which no client signed`);
    }
    if (call.signedBy !== undefined && call.signedBy !== step.caller)
      return new Violation(
        'validity',
        `${applied} for ${String(step.caller)}, but ${call.signedBy} signed it`,
      );
    if (isRepeat) return new Violation('exactly-once', `${applied} a second time`);
    if (call.error?.outcome === 'not-applied')
      return new Violation('right-result', `${applied}, which had failed as not applied`);
    if (previous && step.now < previous.now)
      return new Violation('time', `${applied} with a time that went back`);
    if (!call.caller) return undefined;
    const latest = this.latestOfCaller.get(call.caller) ?? -1;
    this.latestOfCaller.set(call.caller, call.id);
    // A call that was given up may still land, after later ones of a new session.
    const isLate = call.id < latest && call.error?.code !== 'SESSION_EXPIRED';
    return isLate
      ? new Violation('call-order', `${applied} after its caller's later call ${latest}`)
      : undefined;
  }
}
