import type { XPaxosError } from '@xpaxos/core';
import { encodeCall, type Call, type Operation } from '../checkers/history.ts';
import { lengthShownBy } from '../checkers/log.ts';
import { isAnswered, outcomeOf } from '../checkers/observed-machine.ts';
import { Violation } from '../checkers/violation.ts';
import type { Simulation } from '../simulation.ts';
import type { Random } from '../world/random.ts';
import { isGone, type Audience, type Caller } from './audience.ts';
import type { RarePaths } from './rare-paths.ts';
import type { LogCheckers } from './tailers.ts';

/** Makes appends with ids, and makes them again from whichever program comes next, answered or not. */
export class Repeaters implements Audience {
  private readonly sim: Simulation;
  private readonly paths: RarePaths;
  private readonly checkers: LogCheckers;
  private readonly append: (random: Random) => Operation;
  private readonly random: Random;
  /** Some runs use enough ids for their index to reach the disk. */
  private readonly mostPerVisit: number;
  private readonly intents: Call[] = [];
  private readonly outcomes = new Map<Call, string>();
  private readonly waiting = new Set<{ readonly caller: Caller }>();

  constructor(
    sim: Simulation,
    paths: RarePaths,
    checkers: LogCheckers,
    append: (random: Random) => Operation,
  ) {
    this.sim = sim;
    this.paths = paths;
    this.checkers = checkers;
    this.append = append;
    this.random = sim.world.random.fork();
    this.mostPerVisit = this.random.pick([2, 4, 16]);
  }

  visit(caller: Caller): void {
    const { intents, random } = this;
    for (let left = random.integer(0, this.mostPerVisit); left > 0; left--) {
      const operation = { ...this.append(random), once: `id ${intents.length}` };
      intents.push(this.sim.referee.history.begin(operation, undefined));
      this.attempt(caller, intents.at(-1)!);
      if (random.chance(0.4)) this.attempt(caller, random.pick(intents));
    }
  }

  finish(): void {
    this.sim.runUntil(
      () => [...this.waiting].every(({ caller }) => isGone(caller)),
      'a call with an id gets no answer',
    );
  }

  private get partReads(): number {
    return this.sim.benign.reduce((sum, { disk }) => sum + disk.partReads, 0);
  }

  private attempt(caller: Caller, intent: Call): void {
    const { sim, paths, partReads } = this;
    const { log, sights } = this.checkers;
    const attempt = { caller };
    const settle = (value: unknown, error: XPaxosError<string> | undefined): void => {
      const call = { ...intent, value, error };
      this.waiting.delete(attempt);
      if (error?.code === 'ID_CONFLICT')
        sim.referee.report(new Violation('right-result', `a true repeat of call ${call.id} was refused`));
      if (!isAnswered(call)) return;
      sim.referee.report(log.answered(call));
      if (!error) sights.saw(caller.core, lengthShownBy(call));
      const [earlier, outcome] = [this.outcomes.get(intent), outcomeOf(call)];
      this.outcomes.set(intent, outcome);
      if (earlier === undefined) return;
      paths.reach(earlier === outcome ? 'id repeated' : 'id used again after its window');
      if (earlier === outcome && this.partReads > partReads) paths.reach('id repeated from disk');
    };
    this.waiting.add(attempt);
    log.attempted(intent);
    const timeoutMs = this.random.chance(0.1) ? sim.world.delta * this.random.between(0.05, 4) : Infinity;
    caller.core.calls.submit(
      intent.name,
      encodeCall(intent),
      timeoutMs,
      (value) => settle(value, undefined),
      (error) => settle(undefined, error),
    );
  }
}
