// Only what a client signed is applied, and only once.
import { XPaxosError } from '@xpaxos/core';
import { sealBundle, type Bundle } from '@xpaxos/core/internal';
import { describe, expect, test } from 'vitest';
import { encodeCall } from '../../src/checkers/history.ts';
import { writing } from './script/diary.ts';
import { Stage } from './script/stage.ts';

function lastBundle(stage: Stage) {
  return stage.sent({ type: 'request' }).at(-1)!.bundle;
}

function timesOrdered(stage: Stage, replica: number, { digest }: Bundle) {
  const { log } = stage.host(replica).state!;
  const entries = Array.from({ length: log.length }, (_, index) => log.at(index + 1)!.cached!);
  return entries.flatMap(({ bundles }) => bundles).filter((bundle) => bundle.digest === digest).length;
}

test('a follower refuses a bundle that the primary made up', () => {
  const stage = Stage.open();
  const liar = stage.takeOver(0);
  liar.propose([1], [liar.forgeAfter(lastBundle(stage), 'forged')]);
  expect(stage.write('second')).toBe('first second');
  stage.settle();
});

test('a bundle is applied once, though repeated within an entry, in a later one and in a later view', () => {
  const stage = Stage.open({ liars: [0] });
  const [old, next] = [lastBundle(stage), stage.addClient()];
  // Three restarts bring r0 round to be primary again.
  for (const replica of [0, 1, 2]) {
    const { view } = stage;
    stage.reboot(replica);
    stage.runUntil(() => stage.view > view);
    stage.wait(1);
  }
  expect([stage.view, stage.primary]).toEqual([4, 0]);

  const liar = stage.takeOver(0);
  const call = stage.begin('second');
  const { bundle } = stage.next({ type: 'request' });
  liar.propose([1], [old, bundle, bundle]);
  liar.propose([1], [bundle, old]);
  stage.wait(0.5);
  expect([timesOrdered(stage, 1, old), timesOrdered(stage, 1, bundle)]).toEqual([3, 3]);
  expect(stage.finish(call)).toBe('first second');
  expect(stage.write('third', next)).toBe('first second third');
  stage.settle();
});

test('replaying a whole session after it has ended applies nothing again', () => {
  const stage = Stage.open();
  const session = new Map(
    stage.sent({ type: 'request' }).map(({ bundle }) => [bundle.contents.kind, bundle]),
  );
  stage.client.core.close(new XPaxosError('CLOSED', 'The client is done.'));
  stage.wait(1);

  stage.takeOver(0).propose([1], [session.get('open')!, session.get('calls')!]);
  expect(stage.write('second', stage.addClient())).toBe('first second');
  expect(timesOrdered(stage, 1, session.get('calls')!)).toBe(2);
});

describe.each([3, 5])('with %i replicas a bad client causes no view change', (replicas) => {
  /** A client that has opened a session, and from then on writes its bundles by hand. */
  function withBadClient() {
    const stage = Stage.open({ replicas });
    const { cluster, crypto } = stage.world;
    const client = stage.addClient();
    stage.write('hello', client);
    const { contents } = lastBundle(stage);
    const send = (to: readonly number[], word: string, signer = client.signer) => {
      const operations = [encodeCall(stage.referee.history.begin(writing(word), undefined))];
      const bundle = sealBundle({ ...contents, first: 1, operations }, cluster.id, signer, crypto);
      for (const replica of to) stage.send(client, [stage.host(replica)], { type: 'request', bundle });
    };
    const othersSee = () => {
      stage.wait(20);
      const text = stage.write('last');
      stage.settle();
      expect(stage.replicas.map(({ state }) => state!.view)).toEqual(Array(replicas).fill(1));
      return text;
    };
    return { stage, send, othersSee, ...stage.world.roster.group(1) };
  }

  test('by sending bad signatures', () => {
    const { stage, send, othersSee, members, passives } = withBadClient();
    send([...members, ...passives], 'unsigned', stage.world.crypto.signer('1'.repeat(64)));
    expect(othersSee()).toBe('first hello last');
  });

  test('by sending two bodies under one number', () => {
    const { send, othersSee, primary, followers } = withBadClient();
    send([primary], 'heads');
    send(followers, 'tails');
    expect(othersSee()).toMatch(/^first hello (heads|tails) last$/);
  });

  test('by sending only to followers', () => {
    const { send, othersSee, followers } = withBadClient();
    send(followers, 'forwarded');
    expect(othersSee()).toBe('first hello forwarded last');
  });
});
