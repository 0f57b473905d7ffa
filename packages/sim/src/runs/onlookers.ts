import { XPaxosError } from '@xpaxos/core';
import { encodeOperation, OperationKind, Source, watchQuery } from '@xpaxos/core/internal';
import type { Sights } from '../checkers/sights.ts';
import { Violation } from '../checkers/violation.ts';
import type { Simulation } from '../simulation.ts';
import type { Random } from '../world/random.ts';
import { follow, isGone, type Audience, type Caller } from './audience.ts';
import type { RarePaths } from './rare-paths.ts';

const MAX_WATCHES = 2;

/** A query whose answer changes with every append, and only then. */
export interface Gauge {
  readonly name: string;
  readonly argument: unknown;
  readonly lengthIn: (value: unknown) => number;
}

/** Local reads and watches. */
export class Onlookers implements Audience {
  private readonly sim: Simulation;
  private readonly paths: RarePaths;
  private readonly sights: Sights;
  private readonly gauge: Gauge;
  private readonly random: Random;
  private readonly query: { readonly name: string; readonly operation: Uint8Array };
  private readonly reads = new Set<{ readonly caller: Caller }>();
  private readonly watches: { readonly caller: Caller; length: number; leave?: () => void }[] = [];

  constructor(sim: Simulation, paths: RarePaths, sights: Sights, gauge: Gauge) {
    this.sim = sim;
    this.paths = paths;
    this.sights = sights;
    this.gauge = gauge;
    this.random = sim.world.random.fork();
    this.query = {
      name: gauge.name,
      operation: encodeOperation(OperationKind.query, gauge.name, gauge.argument),
    };
  }

  visit(caller: Caller): void {
    if (caller.local) this.readLocally(caller);
    if (this.watches.length < MAX_WATCHES && this.random.chance(0.1)) this.watch(caller);
  }

  finish(): void {
    const { sim, watches, sights } = this;
    sim.runUntil(() => [...this.reads].every(({ caller }) => isGone(caller)), 'a local read gets no answer');
    sim.runUntil(
      () => watches.every(({ caller, length }) => isGone(caller) || length >= sights.length),
      'a watch does not show the latest value',
    );
    for (const { leave } of watches) leave?.();
  }

  private readLocally(caller: Caller): void {
    const read = { caller };
    const look = this.sights.begin(caller.core, true);
    this.reads.add(read);
    new Source(caller.core, caller.local).askLocally(
      { ...this.query, mayBeLocal: true, followsCalls: true },
      (answer) => {
        this.reads.delete(read);
        if (answer instanceof XPaxosError) return this.failed(answer);
        this.paths.reach('local read');
        this.sim.referee.report(this.sights.end(look, this.gauge.lengthIn(answer.value), 'a local read'));
      },
    );
  }

  private watch(caller: Caller): void {
    const { sim, random, sights } = this;
    const mayBeLocal = caller.local !== undefined && random.chance(0.5);
    const look = sights.begin(caller.core, mayBeLocal);
    const slowness = sim.world.delta * random.pick([0, 0.5, 3]);
    const watch: Onlookers['watches'][number] = { caller, length: -1 };
    this.watches.push(watch);
    const flow = watchQuery(new Source(caller.core, caller.local), { ...this.query, mayBeLocal });
    watch.leave = follow(
      caller,
      flow,
      () => random.between(0, slowness),
      (values) => {
        if (!values || values instanceof XPaxosError) return this.failed(values);
        const length = this.gauge.lengthIn(values[0]);
        if (watch.length >= 0) this.paths.reach('watch saw a change');
        sim.referee.report(
          watch.length < 0
            ? sights.end(look, length, 'a watch')
            : sights.changed(caller.core, watch.length, length),
        );
        watch.length = length;
      },
    );
  }

  private failed(error: XPaxosError | undefined): void {
    this.sim.referee.report(
      new Violation('right-result', `a local read or a watch ended with ${error?.code ?? 'no reason'}`),
    );
  }
}
