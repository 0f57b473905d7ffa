// Clients are served while t+1 correct replicas reach each other.
import { describe, expect, test } from 'vitest';
import type { Call } from '../../src/checkers/history.ts';
import type { SimClient } from '../../src/world/sim-client.ts';
import { Stage } from './script/stage.ts';

function keepBusy(client: SimClient, until: Call) {
  if (until.settledAt === undefined) client.core.commitNoop(Infinity, () => keepBusy(client, until));
}

test('a primary that orders a bundle but withholds its result is replaced', () => {
  const stage = Stage.open();
  stage.corrupt(0);
  for (const type of ['statement', 'entries', 'reply'] as const) stage.drop({ from: 0, type });
  expect(stage.write('second')).toBe('first second');
  expect(stage.primary).not.toBe(0);
  stage.settle();
});

test("a primary cannot starve one client by signing results only for other clients' entries", () => {
  const stage = Stage.open();
  const [favoured, starved] = [stage.client, stage.addClient()];
  stage.corrupt(0);
  stage.drop({ from: 0, to: starved });
  stage.drop({ from: 0, type: 'entries' });
  // Each entry that it leaves without a receipt is soon covered by that of a later one.
  stage.rewrite({ from: 0, type: 'statement' }, (message) => {
    const bundles = stage.host(0).state!.log.find(message.statement)?.cached?.bundles ?? [];
    return bundles.some(({ contents }) => contents.key === starved.publicKey) ? [] : [message];
  });
  const call = stage.begin('starved', starved);
  keepBusy(favoured, call);
  expect(stage.finish(call)).toBe('first starved');
  stage.settle();
});

test("a primary cannot starve one client by passing on receipts only for other clients' entries", () => {
  const stage = Stage.open();
  const [favoured, starved] = [stage.client, stage.addClient()];
  const liar = stage.corrupt(0);
  stage.drop({ from: 0, to: starved });
  for (const type of ['statement', 'entries'] as const) stage.drop({ from: 0, type });
  stage.rewrite({ from: 0, to: favoured, type: 'reply' }, (reply) => {
    const { bundles } = liar.host.state!.log.find(reply.receipt)!.cached!;
    if (bundles.every(({ contents }) => contents.key !== starved.publicKey))
      liar.tell([1], { type: 'entries', receipt: reply.receipt, entries: [] });
    return [reply];
  });
  const call = stage.begin('starved', starved);
  keepBusy(favoured, call);
  expect(stage.finish(call)).toBe('first starved');
  stage.settle();
});

test('a client whose replies the primary withholds gets them from a follower', () => {
  const stage = Stage.open();
  stage.corrupt(0);
  stage.drop({ from: 0, type: 'reply' });
  expect(stage.write('second')).toBe('first second');
  expect(stage.view).toBe(1);
  stage.settle();
});

function writeIgnoredByPrimary(stage: Stage) {
  const ignored = stage.addClient();
  stage.corrupt(0);
  stage.drop({ from: ignored, to: 0 });
  stage.rewrite({ to: 0, type: 'forward' }, (forward) =>
    forward.bundle.contents.key === ignored.publicKey ? [] : [forward],
  );
  return stage.begin('ignored', ignored);
}

test('a client that an idle primary ignores is served', () => {
  const stage = Stage.open();
  expect(stage.finish(writeIgnoredByPrimary(stage))).toBe('first ignored');
  stage.settle();
});

test('a client that the primary ignores while it serves others is served too', () => {
  const stage = Stage.open();
  const call = writeIgnoredByPrimary(stage);
  keepBusy(stage.client, call);
  expect(stage.finish(call)).toBe('first ignored');
  stage.settle();
});

test('a liar cannot end a good view by suspecting later views that it is part of', () => {
  const stage = Stage.open();
  const { scheduler, delta } = stage.world;
  const liar = stage.takeOver(2);
  // r2 is passive in view 1, and a member of views 2, 5, 8 and so on.
  const suspectEverHigher = (view: number) => {
    liar.suspect(view);
    scheduler.after(delta, () => suspectEverHigher(view + 3));
  };
  suspectEverHigher(2);
  stage.wait(0.5);
  expect(stage.write('second')).toBe('first second');
  expect(stage.view).toBe(1);
});

test('a founder that learns late of the founding can stand in for one that died', () => {
  const stage = new Stage();
  // r2's report is all that the founding needs of it.
  const deafness = stage.drop({ to: 2 });
  expect(stage.write('first')).toBe('first');
  stage.powerOff(1);
  deafness();
  expect(stage.host(2).state!.start).toBeUndefined();
  expect(stage.write('second')).toBe('first second');
  stage.settle();
});

/** The view stays put while more is committed. */
function expectSettled(stage: Stage) {
  stage.write('settling');
  stage.wait(20);
  const { view } = stage;
  for (let round = 0; round < 10; round++) {
    stage.write('settled');
    stage.wait(3);
  }
  expect(stage.view).toBe(view);
}

describe.each([3, 5])('with %i replicas the cluster settles on a working group', (replicas) => {
  const everyone = Array.from({ length: replicas }, (_, index) => index);

  test.each(everyone)('while r%i keeps coming and going', (flapping) => {
    const stage = Stage.open({ replicas });
    const { scheduler, delta, random, roster } = stage.world;
    const flap = () => {
      if (stage.host(flapping).running) stage.powerOff(flapping);
      else stage.powerOn(flapping);
      scheduler.after(delta * random.between(0.2, 3), flap);
    };
    flap();
    expectSettled(stage);
    expect(roster.isMember(flapping, stage.view)).toBe(false);
  });

  test.each(everyone)('while one link from r%i fails in one direction', (from) => {
    for (const to of everyone.filter((other) => other !== from)) {
      const stage = Stage.open({ replicas });
      stage.world.network.cut(stage.host(from), stage.host(to));
      expectSettled(stage);
      const { passives } = stage.world.roster.group(stage.view);
      expect(passives.includes(from) || passives.includes(to)).toBe(true);
    }
  });

  test.each(['view', 'report', 'collected', 'statement', 'start', 'prepare'] as const)(
    'when each of six view changes loses a "%s" message',
    (type) => {
      const stage = Stage.open({ replicas });
      const struck = new Set<number>();
      stage.rewrite({ type }, (message, _to, from) => {
        const { view } = stage.host(from.replica!).state!;
        if (struck.has(view) || struck.size === 6) return [message];
        struck.add(view);
        return [];
      });
      for (let round = 0; round < 6; round++) {
        stage.reboot(stage.primary);
        stage.write('again');
      }
      expect(struck.size).toBe(6);
      expectSettled(stage);
      stage.settle();
    },
  );
});
