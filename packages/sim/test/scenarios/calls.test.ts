// The calls of one handle keep their order, and each settles once, with its own result.
import { expect, test } from 'vitest';
import type { Call } from '../../src/checkers/history.ts';
import { expectWhole, idle, openCheckpointed, passCheckpoints } from './script/checkpoints.ts';
import { READING, writing } from './script/diary.ts';
import { Stage } from './script/stage.ts';

/** Holds back what the first call sends until the second has had time to overtake it. */
function race(type: 'request' | 'read', ...operations: Parameters<Stage['submit']>[0][]) {
  const stage = Stage.open();
  const release = stage.hold({ type });
  const calls = operations.map((operation) => {
    const call = stage.submit(operation);
    stage.wait(0.3);
    return call;
  });
  expect(release()).toBe(1);
  const values = calls.map((call) => stage.finish(call));
  stage.settle();
  return values;
}

test('a query sees the command that its handle made before it', () => {
  expect(race('request', writing('second'), READING)).toEqual(['first second', 'first second']);
});

test('a query does not see the command that its handle made after it', () => {
  expect(race('read', READING, writing('second'))).toEqual(['first', 'first second']);
});

test('a reply that comes after a timeout settles only the calls that still wait', () => {
  for (const [late, text] of [
    [writing('late'), 'first late'],
    [READING, 'first'],
  ] as const) {
    const stage = Stage.open();
    const settled: unknown[] = [];
    const note = ({ value, error }: Call) => settled.push(error?.code ?? value);
    const release = stage.hold({ type: 'reply' });
    stage.submit(late, stage.client.core, note, stage.world.delta / 2);
    stage.submit(READING, stage.client.core, note);
    stage.wait(1);
    stage.submit(writing('next'), stage.client.core, note);
    stage.wait(0.3);
    release();
    stage.settle();
    expect(settled, 'how the calls settled').toEqual(['TIMEOUT', text, `${text} next`]);
  }
});

test('calls that a checkpoint overtakes each get their own result', () => {
  const stage = openCheckpointed();
  const { client } = stage.host(2).runtime!;
  const text = stage.finish(stage.submit(writing('own'), client));
  const hear = stage.drop({ to: 2 });
  const calls = ['one', 'two'].map((word) => {
    const call = stage.submit(writing(word), client);
    stage.wait(0.3);
    return call;
  });
  const hearReplies = stage.drop({ to: 2, type: 'reply' });
  passCheckpoints(stage, 2, () => idle(stage));
  hear();
  stage.runUntil(() => stage.referee.hasAppliedAll(stage.host(2)));
  expect(stage.noted(2, 'load')).toHaveLength(1);
  expect(calls.map(({ settledAt }) => settledAt)).toEqual([undefined, undefined]);
  hearReplies();
  expect(calls.map((call) => stage.finish(call))).toEqual([`${text} one`, `${text} one two`]);
  expectWhole(stage);
});
