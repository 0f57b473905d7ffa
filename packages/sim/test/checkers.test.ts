import { logMachine, Rejection, XPaxosError } from '@xpaxos/core';
import { NONE, Verifier } from '@xpaxos/core/internal';
import { describe, expect, test } from 'vitest';
import { checkMemory, checkOutboxes } from '../src/checkers/bounds.ts';
import { chain, checkChain, pair } from '../src/checkers/chain.ts';
import { History } from '../src/checkers/history.ts';
import { checkRealTime } from '../src/checkers/linearizability.ts';
import { lengthShownBy, LogChecker } from '../src/checkers/log.ts';
import { fingerprint } from '../src/checkers/observed-machine.ts';
import { OrderChecker } from '../src/checkers/order.ts';
import { awaitPages } from '../src/checkers/pages.ts';
import { ReadChecker } from '../src/checkers/reads.ts';
import { Sights } from '../src/checkers/sights.ts';
import { TailChecker } from '../src/checkers/tail.ts';
import { Budget } from '../src/faults/budget.ts';
import { Simulation } from '../src/simulation.ts';

const append = (token: number) => ({ kind: 'command', name: 'append', argument: pair(token, 0) }) as const;
const read = { kind: 'query', name: 'read', argument: pair(-2, 0) } as const;
const failure = (outcome) => new XPaxosError('TIMEOUT', 'No result.', { outcome });

describe('the order checker', () => {
  function setUp() {
    const history = new History();
    const caller = {};
    const calls = [0, 1].map((token) => history.begin(append(token), caller, 'k0'));
    const step = (id: number, changes = {}) => ({
      ...{ id, name: 'append', argument: fingerprint(pair(id, 0)), now: 5, outcome: '7', caller: 'k0' },
      ...changes,
    });
    const order = new OrderChecker(history);
    const answer = (id: number, value, error?) => {
      history.settle(calls[id], value, error);
      return order.settled(calls[id]);
    };
    return { order, step, answer };
  }

  test('accepts replicas and callers that agree', () => {
    const { order, step, answer } = setUp();
    for (const replica of ['r0', 'r1', 'r0'])
      for (const id of [0, 1]) expect(order.stepped(replica, id, step(id))).toBeUndefined();
    expect(answer(0, 7)).toBeUndefined();
    expect(answer(1, undefined, failure('unknown'))).toBeUndefined();
  });

  test.each([
    ['one-order', 'another call in its place', 'r1', 0, 1, {}],
    ['one-order', 'another time', 'r1', 0, 0, { now: 6 }],
    ['one-order', 'another index', 'r1', 0, 0, { index: 9 }],
    ['no-rollback', 'another call after a restart', 'r0', 0, 1, {}],
    ['determinism', 'another result', 'r1', 0, 0, { outcome: '8' }],
    ['validity', 'a call that nobody made', 'r0', 1, 2, {}],
    ['validity', 'a changed argument', 'r0', 1, 1, { argument: '3' }],
    ['validity', 'another caller', 'r0', 1, 1, { caller: 'admin' }],
    ['exactly-once', 'a repeat', 'r0', 1, 0, {}],
    ['time', 'time going back', 'r0', 1, 1, { now: 4 }],
  ])('fires %s on %s', (property, _, replica, place, id, changes) => {
    const { order, step } = setUp();
    order.stepped('r0', 0, step(0));
    expect(order.stepped(replica, place, step(id, changes))?.property).toBe(property);
  });

  test("fires on one caller's calls out of order", () => {
    const { order, step } = setUp();
    order.stepped('r0', 0, step(1));
    expect(order.stepped('r0', 1, step(0))?.property).toBe('call-order');
  });

  test.each([
    ['a wrong result', 0, 8, undefined],
    ['a result of a call that never ran', 1, 7, undefined],
    ['a call that ran and failed as not applied', 0, undefined, failure('not-applied')],
  ])('fires on %s', (_, id, value, error) => {
    const { order, step, answer } = setUp();
    order.stepped('r0', 0, step(0));
    expect(answer(id, value, error)?.property).toBe('right-result');
  });

  test('fires on a call that runs after it failed as not applied', () => {
    const { order, step, answer } = setUp();
    answer(0, undefined, failure('not-applied'));
    expect(order.stepped('r0', 0, step(0))?.property).toBe('right-result');
  });
});

test('a call with an id may run again only after its window', () => {
  const again = (now: number) => {
    const history = new History();
    history.begin({ ...append(0), once: 'x' }, undefined);
    const order = new OrderChecker(history, 100);
    const step = { id: 0, name: 'append', argument: fingerprint(pair(0, 0)), outcome: '7' };
    return order.stepped('r0', 0, { ...step, now: 0 }) ?? order.stepped('r0', 1, { ...step, now });
  };
  expect([again(100)?.property, again(101)]).toEqual(['exactly-once', undefined]);
});

describe('the checkers of a log', () => {
  /** Records 1 to 3 are acknowledged. */
  function setUp(retain = {}) {
    const history = new History();
    const log = new LogChecker(history, { idWindow: 100, retain });
    const sights = new Sights(history, lengthShownBy);
    const [writer, reader] = [{}, {}];
    const begin = (name: string, argument: unknown, once?: string) =>
      history.begin({ kind: 'command', name, argument, once }, writer);
    const answer = (call, value, error?) => {
      history.settle(call, value, error);
      return log.answered({ ...call });
    };
    const record = (index: number) => ({ index, time: 10 * index, value: `v${index}` });
    for (const index of [1, 2, 3])
      expect(answer(begin('append', `v${index}`), { index, time: 10 * index })).toBeUndefined();
    const tail = (range = {}) => {
      const whole = { from: 1, after: undefined, to: 9, isLive: false, mayBeLocal: false };
      return new TailChecker(log, sights, { ...whole, ...range }, sights.begin(reader, false));
    };
    /** What is wrong with a read that gets these and ends. */
    const read = (indexes: number[], range = {}) => {
      const checker = tail(range);
      return indexes.map((index) => checker.got(record(index))).find(Boolean) ?? checker.ended();
    };
    const trim = (before: number) => answer(begin('trim', { before }), { firstIndex: before });
    return { log, sights, writer, reader, begin, answer, record, tail, read, trim };
  }
  const compacted = (firstIndex: number) => new Rejection('COMPACTED', { firstIndex });
  type Story = (world: ReturnType<typeof setUp>) => { property: string } | undefined;

  test.each<[string, Story]>([
    ['a whole read', ({ read }) => read([1, 2, 3])],
    ['a part', ({ read }) => read([2], { from: undefined, after: { index: 1 }, to: 2 })],
    ['a read after a trim', ({ read, trim }) => trim(3) ?? read([3], { from: undefined })],
    ['COMPACTED after a trim', ({ tail, trim }) => trim(3) ?? tail().failed(compacted(3))],
    ['records that were asked for', ({ log }) => log.checkOrigins()],
    [
      "a local read that lacks another's write",
      ({ sights, reader }) => sights.end(sights.begin(reader, true), 0, ''),
    ],
  ])('accept %s', (_, story) => expect(story(setUp())).toBeUndefined());

  test.each<[string, string, Story]>([
    ['one-order', 'a gap', ({ read }) => read([1, 3])],
    ['one-order', 'a record given twice', ({ read }) => read([1, 2, 2, 3])],
    ['one-order', "the cursor's own record", ({ read }) => read([1, 2, 3], { after: { index: 1 } })],
    ['one-order', 'a record beyond the range', ({ read }) => read([1, 2, 3], { to: 2 })],
    ['right-result', 'another value', ({ tail, record }) => tail().got({ ...record(1), value: 'x' })],
    ['right-result', 'another time', ({ tail, record }) => tail().got({ ...record(1), time: 0 })],
    ['linearizability', 'a read that ends early', ({ read }) => read([1, 2])],
    ['linearizability', 'an empty read', ({ read }) => read([], { from: undefined })],
    ['linearizability', 'a live tail that ends', ({ read }) => read([1, 2, 3], { isLive: true })],
    ['linearizability', 'a record that was trimmed', ({ read, trim }) => trim(3) ?? read([1, 2, 3])],
    ['durability', 'a late start', ({ read }) => read([2, 3], { from: undefined })],
    ['durability', 'COMPACTED beyond the trim', ({ tail, trim }) => trim(2) ?? tail().failed(compacted(3))],
    [
      'right-result',
      'COMPACTED below the reader',
      ({ tail, trim }) => trim(2) ?? tail({ from: 2 }).failed(compacted(2)),
    ],
    ['right-result', 'another failure', ({ tail }) => tail().failed(new XPaxosError('HISTORY_CHANGED', ''))],
    ['validity', 'a record of nobody', ({ log, record }) => log.saw(record(4)) ?? log.checkOrigins()],
    ['exactly-once', 'one append at two indexes', ({ log }) => log.saw({ index: 4, time: 900, value: 'v1' })],
    [
      'right-result',
      'a broken condition',
      ({ begin, answer }) =>
        answer(begin('appendIf', { ifLastIndex: 2, value: 'x' }), { index: 4, time: 40 }),
    ],
    [
      'linearizability',
      'a local read that goes back',
      ({ sights, writer }) => sights.end(sights.begin(writer, true), 2, ''),
    ],
    ['linearizability', 'a watch that repeats itself', ({ sights, reader }) => sights.changed(reader, 3, 3)],
  ])('fire %s on %s', (property, _, story) => expect(story(setUp())?.property).toBe(property));

  test("fire on a local read that does not wait for its caller's write, or lacks it", () => {
    const { sights, writer, begin, answer } = setUp();
    const call = begin('append', 'v4');
    const look = sights.begin(writer, true);
    expect(sights.end(look, 3, '')?.message).toContain('before an earlier command');
    answer(call, { index: 4, time: 40 });
    expect(sights.end(look, 3, '')?.message).toContain("without its caller's append");
    expect(sights.end(look, 4, '')).toBeUndefined();
  });

  test('let a repeat get another result only after the window', () => {
    const repeat = (value, error?) => {
      const { begin, answer } = setUp();
      const call = begin('append', 'v4', 'id');
      return (answer(call, { index: 4, time: 40 }) ?? answer(call, value, error))?.property;
    };
    expect([repeat({ index: 4, time: 40 }), repeat({ index: 5, time: 141 })]).toEqual([undefined, undefined]);
    expect(repeat({ index: 5, time: 140 })).toBe('exactly-once');
    expect(repeat(undefined, new Rejection('CONFLICT'))).toBe('exactly-once');
  });

  test('let retention take only what is old or surplus', () => {
    for (const retain of [{ ms: 15 }, { bytes: 40 }]) {
      const { log } = setUp(retain);
      log.latestTime = 30;
      expect([2, 3].map((first) => log.mayBeginAt(first))).toEqual([true, false]);
    }
  });

  test('call a live tail finished only when it has every record', () => {
    const { tail, record } = setUp();
    const checker = tail({ isLive: true });
    expect([1, 2, 3].map((index) => checker.got(record(index)) ?? checker.isFinished)).toEqual([
      false,
      false,
      true,
    ]);
  });

  test('fire on a page that no replica holds any more', () => {
    const sim = new Simulation(logMachine, { checkpointBytes: 16 * 1024 });
    sim.commit('append', '.'.repeat(4000));
    sim.settle();
    awaitPages(sim, sim.replicas, 20);
    for (const { disk } of sim.replicas) disk.chunks.clear();
    expect(() => awaitPages(sim, sim.replicas, 20)).toThrow(/^durability: r0 refers to the page/);
  });
});

describe('the checker of reads', () => {
  /** A command is answered, and the same caller's query is answered from after `place` commands. */
  function readAt(place: number, overlaps: boolean, outcome = 7) {
    const [history, reads, caller] = [new History(), new ReadChecker(), {}];
    const command = history.begin(append(1), caller);
    const early = overlaps ? history.begin(read, caller) : undefined;
    history.settle(command, 0, undefined);
    reads.commandAnswered(command, 0);
    const query = early ?? history.begin(read, caller);
    reads.evaluated(place, {
      id: query.id,
      name: 'read',
      argument: fingerprint(read.argument),
      now: 0,
      outcome: '7',
    });
    history.settle(query, outcome, undefined);
    return (reads.queryAnswered(query) ?? reads.checkCallOrder())?.property;
  }

  test('accepts a fresh answer', () => expect(readAt(1, false)).toBeUndefined());
  test('fires on a stale one', () => expect(readAt(0, false)).toBe('linearizability'));
  test('fires on one that overtook a command', () => expect(readAt(0, true)).toBe('call-order'));
  test('fires on one that no replica gave', () => expect(readAt(1, false, 8)).toBe('right-result'));
});

describe('linearizability', () => {
  /** Each call ends before the next begins, with what it found or with the outcome of its failure. */
  function sequence(...calls) {
    const history = new History();
    for (const [operation, ...found] of calls) {
      const call = history.begin(operation, undefined);
      if (found.length === 2) history.settle(call, pair(found[0], found[1]), undefined);
      else history.settle(call, undefined, failure(found[0]));
    }
    return history.calls;
  }
  const first = [append(1), 0, -1];

  test.each([
    ['calls in turn', [first, [read, 1, 1], [append(2), 1, 1]]],
    ['a timed-out append that lands late', [[append(2), 'unknown'], first, [read, 1, 1], [read, 2, 2]]],
    [
      'a place that no answer shows',
      [
        [append(1), 'unknown'],
        [append(2), 'unknown'],
        [read, 2, 1],
      ],
    ],
  ])('holds for %s', (_, calls) => expect(checkChain(sequence(...calls))).toBeUndefined());

  test.each([
    ['a stale read', [first, [read, 0, -1]], 'must come after'],
    [
      'reads that go back',
      [
        [append(1), 'unknown'],
        [read, 1, 1],
        [read, 0, -1],
      ],
      'must come after',
    ],
    ['a read from the future', [[read, 1, 1], first], 'must come after'],
    ['a lost append', [first, [append(2), 0, -1]], 'both took place 1'],
    ['a repeated append', [first, [read, 2, 1]], 'took two places'],
    ['an append that nobody made', [[read, 1, 9]], 'cannot have happened'],
    [
      'an append that failed as not applied',
      [
        [append(1), 'not-applied'],
        [read, 1, 1],
      ],
      'cannot have happened',
    ],
    [
      'a gap',
      [
        [append(1), 'unknown'],
        [read, 2, 1],
      ],
      'no call can have taken place 1',
    ],
    [
      'a gap that only a later call could fill',
      [
        [append(1), 'unknown'],
        [read, 2, 1],
        [append(2), 'unknown'],
      ],
      'must come after',
    ],
  ])('fails for %s', (_, calls, detail) => expect(checkChain(sequence(...calls))?.message).toContain(detail));

  test('lets calls that overlap go in either order', () => {
    const history = new History();
    const [a, b] = [history.begin(append(1), undefined), history.begin(append(2), undefined)];
    history.settle(a, pair(1, 2), undefined);
    history.settle(b, pair(0, -1), undefined);
    expect(checkChain(history.calls)).toBeUndefined();
    expect(checkRealTime(history.calls, ({ id }) => -id)).toBeUndefined();
  });

  test("fails if the replicas' order goes against real time", () => {
    expect(checkRealTime(sequence(first, [append(2), 1, 1]), ({ id }) => -id)?.property).toBe(
      'linearizability',
    );
  });
});

describe('in a cluster', () => {
  function founded(options = {}) {
    const sim = new Simulation(chain, options);
    sim.commit('append', pair(1, 0));
    return sim;
  }

  test('progress fires without a quorum', () => {
    const sim = founded();
    sim.crash(0);
    sim.crash(1);
    expect(() => sim.settle()).toThrow(/^progress/);
  });

  test('durability fires when every disk has lost what was applied', () => {
    const sim = new Simulation(chain);
    sim.settle();
    const copies = sim.replicas.map(({ disk }) => [...disk.records]);
    sim.finish(sim.submit(append(1), sim.addClient().core));
    for (const { replica } of sim.replicas) sim.crash(replica);
    for (const { replica, disk } of sim.replicas) {
      disk.records = copies[replica];
      sim.restart(replica);
    }
    expect(() => sim.settle()).toThrow(/^durability/);
  });

  test('time fires when all clocks are ahead, or behind', () => {
    const skewed = (skewMs: number) => {
      const sim = new Simulation(chain);
      sim.referee.maxLeadMs = 1000;
      for (const replica of sim.replicas) replica.skewMs = skewMs;
      sim.commit('append', pair(1, 0));
      sim.referee.checkLag(1000);
      sim.run(0);
    };
    skewed(0);
    expect(() => skewed(5000)).toThrow(/^time: .* ahead/);
    expect(() => skewed(-5000)).toThrow(/^time: .* behind/);
  });

  test('no-false-accusation fires on evidence against a benign replica, and on evidence that proves nothing', () => {
    const sim = founded();
    const { roster, crypto, replicaKeys } = sim.world;
    const vote = (head: string) =>
      new Verifier(roster, crypto).sign(replicaKeys[1], 1, {
        kind: 'COMMIT',
        view: 1,
        position: 1,
        head,
        digest: NONE,
        startView: 0,
      });
    const [signed, other] = [vote('a'.repeat(64)), vote('b'.repeat(64))];
    sim.referee.accused(sim.client, { type: 'equivocation', signed, other });
    sim.referee.byzantine.add(1);
    sim.referee.accused(sim.replicas[0], { type: 'equivocation', signed, other });
    sim.referee.accused(sim.replicas[0], { type: 'equivocation', signed, other: signed });
    expect(sim.referee.violations.map(({ message }) => message)).toEqual([
      expect.stringMatching(/^no-false-accusation: c0 .* benign/),
      expect.stringMatching(/^no-false-accusation: .* does not hold offline/),
    ]);
  });

  test('bounded-queues fires on frames that stay unsent', () => {
    const sim = founded();
    expect(checkOutboxes(sim.replicas[0])).toBeUndefined();
    sim.world.network.clog(sim.replicas[0], sim.replicas[2], 10_000);
    sim.run(1000);
    expect(checkOutboxes(sim.replicas[0])?.property).toBe('bounded-queues');
  });

  test('bounded-queues passes a log of many windows, and fires on a leak of bytes or of objects', () => {
    const windowBytes = 32 * 1024;
    const sim = founded({ windowBytes, maxOperationBytes: windowBytes / 2 });
    for (let token = 2; token < 600; token++) sim.commit('append', pair(token, 8000, 8000));
    sim.settle();
    for (const replica of sim.replicas) expect(checkMemory(replica, sim.world.cluster)).toBeUndefined();
    Object.assign(sim.replicas[0].runtime!, { leak: sim.replicas[0].disk.records });
    Object.assign(sim.replicas[1].runtime!, { leak: new Set(Array.from({ length: 20_000 }, () => ({}))) });
    for (const replica of sim.replicas.slice(0, 2))
      expect(checkMemory(replica, sim.world.cluster)?.property).toBe('bounded-queues');
  });

  test('in anarchy the checkers fire, and the replica whose log was dropped stops with its data', () => {
    const sim = founded();
    const [victim, liar] = sim.replicas;
    sim.settle();
    // The liar's old disk is one fault, and the partition another: one more than t.
    const copy = [...liar.disk.records];
    sim.referee.byzantine.add(1);
    sim.partition([2]);
    sim.commit('append', pair(2, 0));
    sim.crash(1);
    sim.partition([0]);
    sim.world.network.reset(liar, sim.replicas[2]);
    sim.world.network.mend(liar, sim.replicas[2]);
    sim.world.network.mend(sim.replicas[2], liar);
    liar.disk.records = copy;
    liar.start();
    const call = sim.submit(append(3), sim.addClient().core);
    expect(() => sim.finish(call)).toThrow(/^one-order/);

    const { scheduler } = sim.world;
    const kept = [...victim.disk.records];
    scheduler.run(60_000, () => call.settledAt !== undefined);
    expect(checkChain(sim.referee.history.calls)?.message).toContain('both took place 2');
    sim.heal();
    scheduler.run(60_000, () => victim.stoppedBy !== undefined);
    expect(victim.stoppedBy?.code).toBe('ANARCHY');
    expect(victim.disk.records.slice(0, kept.length)).toEqual(kept);
    expect(sim.referee.violations.map(({ property }) => property)).toEqual(
      expect.arrayContaining(['one-order', 'right-result', 'no-stop']),
    );
  });
});

test('the budget allows anything without a liar, and with one frees a place only well after a fault', () => {
  const sim = new Simulation(chain, { replicas: 5 });
  const [liar, a, b] = sim.replicas;
  const budget = new Budget(sim);
  budget.charge(a);
  expect(budget.allows(b)).toBe(true);
  sim.referee.byzantine.add(liar.replica);
  expect([liar, a, b].map((replica) => budget.allows(replica))).toEqual([true, true, false]);
  budget.release(a, 0);
  sim.run(5 * sim.world.delta);
  expect(budget.allows(b)).toBe(false);
  sim.run(2 * sim.world.delta);
  expect(budget.allows(b)).toBe(true);
});
