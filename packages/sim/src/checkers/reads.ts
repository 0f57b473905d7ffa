import type { Call } from './history.ts';
import { fingerprint, outcomeOf, readable, type Step } from './observed-machine.ts';
import { Violation } from './violation.ts';

interface Evaluation extends Step {
  /** The number of commands that the state stood for. */
  readonly place: number;
}

/** Queries take no place in the order, and may be run many times. Some run must explain each answer. */
export class ReadChecker {
  private readonly evaluations = new Map<unknown, Evaluation[]>();
  /** How many commands had been shown to some caller, by each moment at which that rose. */
  private readonly shown = [{ moment: -1, commands: 0 }];
  private readonly answered: { readonly call: Call; readonly places: readonly number[] }[] = [];

  /** On a benign replica. */
  evaluated(place: number, step: Step): void {
    this.evaluations.set(step.id, [...(this.evaluations.get(step.id) ?? []), { ...step, place }]);
  }

  /** For a command that got the machine's answer, as step `place`. */
  commandAnswered(call: Call, place: number): void {
    this.answered.push({ call, places: [place + 0.5] });
    this.show(call, place + 1);
  }

  queryAnswered(call: Call): Violation | undefined {
    const [argument, outcome] = [fingerprint(call.argument), outcomeOf(call)];
    const explaining = (this.evaluations.get(call.id) ?? []).filter(
      (run) => run.name === call.name && run.argument === argument && run.outcome === outcome,
    );
    const accepted = `a client accepted ${readable(outcome)} for call ${call.id} (${call.name})`;
    if (explaining.length === 0)
      return new Violation('right-result', `${accepted}, which no benign replica gave`);
    const { commands } = this.shown.findLast(({ moment }) => moment < call.invokedAt)!;
    const places = explaining.flatMap(({ place }) => (place >= commands ? place : [])).sort((a, b) => a - b);
    if (places[0] === undefined) {
      const detail = `${accepted}, from after ${explaining[0]!.place} commands, but ${commands} had been shown before it was made`;
      return new Violation('linearizability', detail);
    }
    this.answered.push({ call, places });
    this.show(call, places[0]);
    return undefined;
  }

  /** A query sees its caller's earlier calls, and none of the later ones. */
  checkCallOrder(): Violation | undefined {
    const reached = new Map<object | undefined, number>();
    for (const { call, places } of this.answered.toSorted((a, b) => a.call.id - b.call.id)) {
      const place = places.find((each) => !call.caller || each >= (reached.get(call.caller) ?? 0));
      if (place === undefined) {
        return new Violation(
          'call-order',
          `call ${call.id} (${call.name}) ran before an earlier call of its caller`,
        );
      }
      reached.set(call.caller, place);
    }
    return undefined;
  }

  private show({ settledAt }: Call, commands: number): void {
    if (commands > this.shown.at(-1)!.commands) this.shown.push({ moment: settledAt!, commands });
  }
}
