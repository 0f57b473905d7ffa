import { expect, test } from 'vitest';
import { defineMachine } from '@xpaxos/core';
import { encodeOperation, kindOf, OperationKind, sealBundle } from '@xpaxos/core/internal';
import { diary } from './script/diary.ts';
import { Stage } from './script/stage.ts';

const shouting = defineMachine({
  name: 'diary',
  version: 2,
  previous: diary,
  migrate: ({ words, pages }) => ({ text: `${words.join(' ')} |`, pages }),
  initial: () => ({ text: '|', pages: [] as string[] }),
  commands: {
    write: (state, word: string) => (state.text += ` ${word.toUpperCase()}`),
    paste: (state, page: string) => state.pages.push(page),
  },
});

const versionOf = (stage, replica) => stage.host(replica).runtime.engine.machineStatus.version;

function beginUpgrade(stage, key = stage.world.adminKey) {
  const outcomes = [];
  const settle = (outcome) => outcomes.push(outcome);
  const operation = encodeOperation(OperationKind.upgrade, '', 2);
  stage.addClient(key).core.calls.submit('upgrade', operation, Infinity, settle, settle);
  return outcomes;
}

function install(stage, machine, replicas = [0, 1, 2]) {
  for (const replica of replicas) {
    stage.machines.set(stage.host(replica), machine);
    stage.restart(replica);
    stage.settle();
  }
}

/** It may report before it learns of its loss, and is then rightly accused of that, but of nothing else. */
function wipe(stage, replica) {
  const accused = stage.referee.accused.bind(stage.referee);
  stage.referee.accused = (accuser, evidence) => {
    if (evidence.signed.signer !== replica || kindOf(evidence) !== 'state-loss') accused(accuser, evidence);
  };
  stage.crash(replica);
  stage.host(replica).disk.wipe();
  stage.host(replica).start();
}

test.each(Array.from({ length: 24 }, (_, seed) => seed + 1))(
  'power cuts and checkpoints around the switch, seed %i',
  (seed) => {
    const stage = Stage.open({ seed, checkpointBytes: 16 * 1024 });
    const { random, delta } = stage.world;
    for (let page = 0; page < seed % 6; page++) stage.commit('paste', 'x'.repeat(6000));
    install(stage, shouting);
    const outcomes = beginUpgrade(stage);
    const words = [];
    for (let round = 0; round < 4; round++) {
      words.push(stage.begin(`w${round}`));
      stage.submit({ kind: 'command', name: 'paste', argument: 'y'.repeat(6000) });
      stage.run(random.between(0, 0.5) * delta);
      const victims = random.pick([[0], [1], [2], [0, 1], [0, 1, 2]]);
      for (const victim of victims) stage.host(victim).crash(random.pick([true, false]));
      for (const victim of victims) stage.host(victim).start();
    }
    stage.runUntil(() => outcomes.length > 0);
    expect(outcomes).toEqual([{ from: 1, to: 2 }]);
    expect(stage.write('last')).toMatch(/^first( w\d)* \|( W\d)* LAST$/);
    expect(stage.finish(words.at(-1)).toLowerCase().replace(' |', '')).toBe('first w0 w1 w2 w3');
    stage.settle();
    stage.wait(5);

    install(stage, { ...shouting, previous: undefined });
    wipe(stage, seed % 3);
    stage.settle();
    for (const replica of [0, 1, 2]) {
      expect(versionOf(stage, replica)).toBe(2);
      expect(stage.noted(replica, 'diverged')).toEqual([]);
    }
  },
);

test('only an admin upgrades, and a wiped replica with the new code joins at the old version', () => {
  const stage = Stage.open();
  install(stage, shouting);
  const outcomes = beginUpgrade(stage, stage.world.clientKeys[0]);
  stage.runUntil(() => outcomes.length > 0);
  expect(outcomes).toMatchObject([{ code: 'UNAUTHORIZED' }]);
  wipe(stage, stage.primary);
  expect(stage.write('second')).toBe('first second');
  stage.settle();
});

test.each([
  [[shouting, shouting, shouting], '| WORD'],
  [[shouting, { ...shouting, previous: undefined }, shouting], '| WORD'],
  [[shouting, shouting, diary], 'word'],
  [[diary, shouting, shouting], 'word'],
])('an empty log begins at the newest version that all hold: %#', (machines, text) => {
  const stage = new Stage();
  machines.forEach((machine, replica) => stage.machines.set(stage.host(replica), machine));
  expect(stage.write('word')).toBe(text);
  stage.settle();
  stage.machines.set(stage.host(0), shouting);
  wipe(stage, 0);
  stage.settle();
  expect(versionOf(stage, 0)).toBe(versionOf(stage, 2));
});

test('so it does when the first call reaches only the follower', () => {
  const stage = new Stage({ machine: { ...shouting, previous: undefined } });
  stage.drop({ from: stage.client, to: 0 });
  expect(stage.write('word')).toBe('| WORD');
  expect(stage.view).toBe(1);
});

test('a member that meets an upgrade without its code stops, and is not accused', () => {
  const stage = new Stage({ machine: shouting });
  stage.machines.set(stage.host(1), diary);
  stage.write('first');
  const stops = [];
  stage.referee.stopped = (host, error) => stops.push([host.name, error.code]);
  const outcomes = beginUpgrade(stage);
  stage.runUntil(() => outcomes.length > 0);
  expect(stops).toEqual([['r1', 'MACHINE_MISMATCH']]);
  install(stage, shouting, [1]);
  expect(stage.write('second')).toBe('first | SECOND');
  expect(stage.referee.accusations).toEqual(new Set());
});

test('no replica but the primary chooses the version that a log begins at', () => {
  const stage = new Stage({ liars: [1, 2] });
  stage.runUntil(() => stage.view === 1);
  stage.wait(1);
  const { cluster, crypto } = stage.world;
  const [follower, passive] = [1, 2].map((replica) => {
    const { signer } = stage.host(replica);
    const header = { key: signer.publicKey, nonce: '0'.repeat(32), session: '', first: 0, acknowledged: 0 };
    return sealBundle({ ...header, kind: 'begin', version: 999, operations: [] }, cluster.id, signer, crypto);
  });
  stage.send(stage.host(1), [stage.host(0)], { type: 'forward', bundle: follower, tip: 1 });
  stage.send(stage.host(2), [stage.host(0)], { type: 'request', bundle: passive });
  stage.wait(1);
  expect(stage.write('first')).toBe('first');
});
