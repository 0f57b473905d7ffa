// A new member gives every correct replica 2Δ to report.
import { expect, test } from 'vitest';
import { Stage } from './script/stage.ts';

/** "second" is acknowledged, r2 has not heard of it, and r1 is about to deny it in a view of r1 and r2. */
function hideSecondWord() {
  const stage = Stage.open();
  const { certificate } = stage.host(1).state!;
  stage.corrupt(1);
  stage.drop({ from: 1, to: 2, type: 'entries' });
  stage.slowLink(0, 2);
  expect(stage.write('second')).toBe('first second');
  stage.takeOver(1).reports({ certificate, tail: [] }).suspectTo([2], 1);
  stage.next({ from: 2, to: 0, type: 'view' });
  return stage;
}

function expectSecondWordKept(stage: Stage) {
  expect(stage.write('third')).toBe('first second third');
  stage.settle();
}

test('a new view waits for the report of a slow but correct replica', () => {
  expectSecondWordKept(hideSecondWord());
});

test('on a congested link a report does not overtake the announcement of its view', () => {
  const stage = Stage.open();
  const { certificate } = stage.host(1).state!;
  stage.corrupt(1);
  stage.drop({ from: 1, to: 2, type: 'entries' });
  const filler = stage.next({ from: 2, to: 0, type: 'heartbeat' });
  stage.wait(0.3);
  // For less than Δ the link from r0 to r2 is full, and r0's messages wait in its own queue.
  const release = stage.delay(0, 2);
  for (let frame = 0; frame < 10; frame++) stage.send(stage.host(0), [stage.host(2)], filler);
  expect(stage.write('second')).toBe('first second');
  stage.takeOver(1).reports({ certificate, tail: [] }).suspectTo([0], 1);
  // r2 is still in view 1, so its heartbeat makes r0 announce view 2 again, after it has queued its report.
  stage.next({ from: 2, to: 0, type: 'heartbeat' });
  stage.wait(0.05);
  release();
  stage.wait(0.05);
  stage.slowLink(0, 2);
  expectSecondWordKept(stage);
});

// A paused replica is a faulty one by the letter, which makes two with the liar. Garbage collection and
// frozen virtual machines are too common to leave it at that.

test('time for which a member was frozen does not count towards its wait', () => {
  const stage = hideSecondWord();
  const { network } = stage.world;
  const [witness, member] = [stage.host(0), stage.host(2)];
  // The whole host stops, with its announcement still unsent.
  member.running!.process.pause();
  network.cut(member, witness);
  stage.wait(2.5);
  member.running!.process.resume();
  network.mend(member, witness);
  expectSecondWordKept(stage);
});

test('after a pause a member reads the reports that have arrived before it ends its wait', () => {
  const stage = hideSecondWord();
  const { process } = stage.host(2).running!;
  // r0's report arrives at 1.8Δ, and the wait runs out at 2Δ.
  stage.wait(1.7);
  process.pause();
  stage.wait(1);
  process.resume();
  expectSecondWordKept(stage);
});

test('a new member fetches what it lacks from a replica that reported it, and loses no time on others', () => {
  const stage = Stage.open({ replicas: 5 });
  const stopDropping = stage.drop({ type: 'entries' });
  stage.write('second');
  stage.powerOff(0);
  stage.next({ from: 3, type: 'collected' });
  stopDropping();
  stage.wait(1);
  expect(stage.sent({ from: 3, to: 4, type: 'fetch' })).toEqual([]);
  expect(stage.noted(3, 'started').at(-1)).toMatchObject({ view: 2 });
});
