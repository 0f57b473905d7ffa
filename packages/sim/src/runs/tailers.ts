import { XPaxosError } from '@xpaxos/core';
import { decodeValue, readLog, Source, type Range } from '@xpaxos/core/internal';
import type { LogChecker } from '../checkers/log.ts';
import type { Sights } from '../checkers/sights.ts';
import { TailChecker } from '../checkers/tail.ts';
import type { Simulation } from '../simulation.ts';
import type { Random } from '../world/random.ts';
import { follow, isGone, type Audience, type Caller } from './audience.ts';
import type { RarePaths } from './rare-paths.ts';

const MAX_LIVE = 3;
const ENDLESS = Number.MAX_SAFE_INTEGER;
const WHOLE_LOG: Range = { from: undefined, after: undefined, to: ENDLESS, isLive: false, mayBeLocal: false };

export interface LogCheckers {
  readonly log: LogChecker;
  readonly sights: Sights;
}

/** The shipped readers of a log: live and bounded, quick and slow, from an index and from a cursor. */
export class Tailers implements Audience {
  private readonly sim: Simulation;
  private readonly paths: RarePaths;
  private readonly checkers: LogCheckers;
  private readonly random: Random;
  private readonly tails: {
    readonly caller: Caller;
    readonly checker: TailChecker;
    readonly leave: () => void;
  }[] = [];
  private live = 0;

  constructor(sim: Simulation, paths: RarePaths, checkers: LogCheckers) {
    this.sim = sim;
    this.paths = paths;
    this.checkers = checkers;
    this.random = sim.world.random.fork();
  }

  visit(caller: Caller): void {
    const { random } = this;
    if (random.chance(0.5)) return;
    const index = random.integer(1, this.checkers.sights.length + 2);
    const after = random.chance(0.4) ? this.checkers.log.cursorAt(index) : undefined;
    const isLive = this.live < MAX_LIVE && random.chance(0.4);
    if (isLive) this.live++;
    const range = {
      from: after || random.chance(0.4) ? undefined : index,
      after,
      to: isLive || random.chance(0.6) ? ENDLESS : index + random.integer(0, 40),
      isLive,
      mayBeLocal: isLive || random.chance(0.3),
    };
    this.begin(caller, range, random.pick([0, 0, 0.3, 3]));
  }

  /** It reads the whole log once more, so that every record that is still held is compared. */
  finish(): void {
    const { sim, tails } = this;
    this.begin(
      { core: sim.client.core, process: sim.client.running.process, local: undefined },
      WHOLE_LOG,
      0,
    );
    sim.runUntil(
      () => tails.every(({ caller, checker }) => isGone(caller) || checker.isFinished),
      'a reader of the log does not get to its end',
    );
    for (const { leave } of tails) leave();
  }

  private begin(caller: Caller, range: Range, slownessInDeltas: number): void {
    const { sim, paths, random } = this;
    const { log, sights } = this.checkers;
    const isLocal = range.mayBeLocal && caller.local !== undefined;
    const checker = new TailChecker(log, sights, range, sights.begin(caller.core, isLocal));
    const pause = (): number => sim.world.delta * random.between(0, slownessInDeltas);
    const leave = follow(caller, readLog(new Source(caller.core, caller.local), range), pause, (batch) => {
      if (!batch) {
        paths.reach('bounded read ended');
        return sim.referee.report(checker.ended());
      }
      if (batch instanceof XPaxosError) {
        const isTrimmed = sim.referee.history.calls.some(({ name }) => name === 'trim');
        paths.reach('reader overtaken');
        if (!isTrimmed) paths.reach('reader overtaken by retention');
        return sim.referee.report(checker.failed(batch));
      }
      if (range.after) paths.reach('tail from a cursor');
      if (isLocal) paths.reach('embedded tail');
      for (const { index, time, bytes } of batch)
        sim.referee.report(checker.got({ index, time, value: decodeValue(bytes) }));
    });
    this.tails.push({ caller, checker, leave });
  }
}
