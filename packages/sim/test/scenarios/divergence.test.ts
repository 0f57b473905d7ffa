// Clocks and flawed machines do not split the replicas, and a state that has gone wrong is reported.
import { Rejection } from '@xpaxos/core';
import { expect, test } from 'vitest';
import { expectWhole, manifestOf, OFTEN, openCheckpointed, passCheckpoints } from './script/checkpoints.ts';
import { diary } from './script/diary.ts';
import { Stage } from './script/stage.ts';

function diaryWith(commands: object) {
  return { ...diary, commands: { ...diary.commands, ...commands } };
}

function rebootAll(stage: Stage) {
  for (const replica of stage.world.roster.everyone) stage.reboot(replica);
}

function expectSameCheckpoint(stage: Stage, message?: string) {
  const digests = stage.world.roster.everyone.map((replica) => manifestOf(stage, replica)!.digest);
  expect(digests, message).toEqual(digests.map(() => digests[0]));
}

test('replicas with skewed clocks agree on the time and on checkpoints, whichever is primary', () => {
  const machine = diaryWith({ stamp: (state, _, { now }) => state.pages.push(String(now)) });
  const stage = new Stage({ ...OFTEN, machine });
  const { skewMs } = stage.world.cluster;
  [0.45, -0.45, 0].forEach((share, replica) => (stage.host(replica).skewMs = share * skewMs));
  const primaries = new Set();
  for (let round = 0; round < 3; round++) {
    stage.write('tick');
    primaries.add(stage.primary);
    passCheckpoints(stage, 1, () => void stage.commit('stamp'));
    expectSameCheckpoint(stage);
    stage.reboot(stage.primary);
  }
  expect(primaries.size).toBe(3);
  expectWhole(stage);
});

test.each([
  ['MACHINE_FAILED', () => new TypeError('a mistake')],
  ['MACHINE_FAILED', () => undefined],
  ['NO_ROOM', () => new Rejection('NO_ROOM')],
])('a command that throws fails with %s and changes nothing, also on replay', (code, thrown) => {
  const blot = (state) => {
    state.words.push('blot');
    throw thrown();
  };
  const stage = Stage.open({ ...OFTEN, machine: diaryWith({ blot }) });
  for (let round = 0; round < 6; round++) {
    expect(() => stage.commit('blot')).toThrow(expect.objectContaining({ code }));
    rebootAll(stage);
    stage.write('clean');
  }
  expect(expectWhole(stage)).toBe(`first ${'clean '.repeat(6)}last`);
  expect(manifestOf(stage, 0)).toBeDefined();
});

test('a command that changes its argument does not change the entry that others fetch or replay', () => {
  const scribble = (state, { bytes, words }) => {
    state.words.push(`${words.pop()}${bytes[0]++}`);
  };
  const stage = Stage.open({ machine: diaryWith({ scribble }) });
  stage.powerOff(2);
  stage.commit('scribble', { bytes: Uint8Array.of(7), words: ['a', 'b'] });
  stage.powerOn(2);
  stage.settle();
  rebootAll(stage);
  expect(expectWhole(stage)).toBe('first b7 last');
});

test('a random result is reported with its position and operation, and fixed code lets the cluster go on', () => {
  const lines: string[] = [];
  const rolling = (next: () => number) => diaryWith({ roll: () => next() });
  // The checkers take r0's results for the right ones.
  const stage = new Stage({
    ...OFTEN,
    liars: [1, 2],
    machine: rolling(() => 4),
    trace: (line) => lines.push(line),
  });
  const dice = stage.world.random.fork();
  for (const replica of [1, 2])
    stage.machines.set(
      stage.host(replica),
      rolling(() => dice.next()),
    );
  stage.write('first');
  passCheckpoints(stage, 1);
  const position = stage.host(0).state!.log.length + 1;
  const call = stage.submit({ kind: 'command', name: 'roll', argument: undefined });
  stage.wait(20);
  // The same code replays the entry without stopping.
  rebootAll(stage);
  stage.wait(20);
  expect(call.settledAt).toBeUndefined();
  expect(lines.join('\n')).toContain(`different results at position ${position}, for the operation "roll"`);

  stage.machines.clear();
  stage.referee.byzantine.clear();
  rebootAll(stage);
  expect(stage.finish(call)).toBe(4);
  expectWhole(stage);
  expect(stage.referee.accusations).toEqual(new Set());
});

/** From its next start, the replica's state is harmed once, in the write of "flip". */
function corruptOnce(stage: Stage, replica: number, harm: (state: ReturnType<typeof diary.initial>) => void) {
  let hasStruck = false;
  const seen = { state: '' };
  const write = (state, word) => {
    if (word === 'flip' && !hasStruck) harm(state);
    hasStruck ||= word === 'flip';
    seen.state = JSON.stringify([state.words[0], state.pages]);
    return diary.commands.write(state, word);
  };
  stage.machines.set(stage.host(replica), diaryWith({ write }));
  stage.reboot(replica);
  stage.settle();
  return seen;
}

function expectRepair(harm: Parameters<typeof corruptOnce>[2], role: 'primary' | 'follower' | 'passive') {
  const stage = openCheckpointed({ liars: [2] });
  const seen = corruptOnce(stage, 2, harm);
  for (let turns = 0; stage.host(2).runtime!.protocol.standing.role !== role; turns++) {
    expect(turns).toBeLessThan(10);
    stage.reboot(stage.primary);
    stage.settle();
  }
  stage.write('flip');
  passCheckpoints(stage, 2);
  stage.wait(3);
  expectWhole(stage);
  stage.runUntil(() => stage.referee.hasAppliedAll(stage.host(2)));
  expect(seen.state, 'the state after the repair').toBe('["first",[]]');
  expect(stage.noted(2, 'repaired')).toHaveLength(1);
  expectSameCheckpoint(stage);
  return stage.noted(0, 'fault').map(({ evidence }) => `r${evidence.signed.signer} ${evidence.type}`);
}

test('a corruption that shows only in a checkpoint is proven and repaired', () => {
  for (const role of ['passive', 'follower', 'primary'] as const)
    expect(expectRepair((state) => state.pages.push('stray'), role)).toEqual(['r2 wrong-checkpoint']);
});

test('a corruption that shows in a result is proven and repaired', () => {
  for (const role of ['passive', 'follower', 'primary'] as const)
    expect(expectRepair((state) => (state.words[0] = 'fir5t'), role)).toContain('r2 wrong-result');
});

test('a corruption that moves the positions of later checkpoints is repaired', () => {
  expectRepair((state) => state.pages.push('stray'.repeat(2000)), 'passive');
});

test('a replica whose checkpoints fall on both sides of the stable one repairs itself', () => {
  const stage = openCheckpointed({ liars: [2] });
  const seen = corruptOnce(stage, 2, (state) => state.pages.push('stray'.repeat(1500)));
  stage.runUntil(() => stage.host(2).runtime!.protocol.standing.role === 'passive');
  // It misses the one checkpoint that still falls where its own does.
  const hear = stage.rewrite({ to: 2 }, (message) => {
    const isVote = message.type === 'statement' && message.statement.kind === 'CHECKPOINT';
    return isVote || message.type === 'checkpoint' ? [] : [message];
  });
  stage.write('flip');
  passCheckpoints(stage, 2);
  hear();
  passCheckpoints(stage, 8);
  stage.wait(3);
  expectWhole(stage);
  expect(seen.state, 'the state after the repair').toBe('["first",[]]');
});
