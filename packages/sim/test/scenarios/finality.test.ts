// An entry that a correct replica has applied is in every later view.
import { expect, test } from 'vitest';
import { Stage } from './script/stage.ts';

/** Returns when the client's next bundle is on its way. */
function request(stage: Stage, word: string) {
  const call = stage.begin(word);
  return { call, bundle: stage.next({ type: 'request' }).bundle };
}

test('an acknowledged entry survives when only a tail still shows it', () => {
  const stage = Stage.open();
  stage.muffle(1);
  stage.world.network.mend(stage.host(1), stage.host(0));
  const call = stage.begin('second');
  // The primary answers on a certificate that it has not yet written, and both members lose power.
  stage.next({ from: 0, type: 'reply' });
  stage.powerOff(0);
  stage.powerOff(1);
  expect(stage.finish(call)).toBe('first second');

  stage.powerOn(0);
  expect(stage.host(0).state!.tail).toHaveLength(1);
  expect(stage.write('third', stage.addClient())).toBe('first second third');
  stage.settle();
});

test("a lying primary's longer tail does not displace a follower's", () => {
  const stage = Stage.open({ replicas: 5 });
  const primary = stage.takeOver(0);
  const { call, bundle } = request(stage, 'second');
  // r1 hears r2's COMMIT and applies the entry. r2 never hears r1's, and keeps the entry in its tail.
  stage.muffle(1);
  const { entry } = primary.propose([1, 2], [bundle]);
  stage.runUntil(() => stage.host(1).runtime!.appliedPosition === entry.position);
  stage.isolate(1);

  primary.reports({ tail: primary.forkFrom(entry, 2) }).suspect(1);
  expect(stage.finish(call)).toBe('first second');
  stage.reconnect(1);
  stage.settle();
});

test('a follower applies nothing on a certificate that a power cut could take from it', () => {
  const stage = Stage.open({ replicas: 5, liars: [0, 2] });
  const before = stage.host(2).state!.certificate;
  // r1 stores the entry, and then gets the last COMMIT while its disk is slow.
  const release = stage.delay(2, 1);
  const call = stage.begin('second');
  const { entry } = stage.next({ from: 0, type: 'prepare' });
  stage.next({ from: 1, type: 'statement' });
  stage.host(1).disk.hang();
  release();
  // Whatever is on its way to the passive replicas at the power cut never arrives.
  const feed = stage.drop({ type: 'entries' });
  stage.wait(0.3);
  stage.reboot(1);
  feed();

  // Only now do the other two turn, and a follower's longer tail outranks r1's.
  const [primary, follower] = [stage.takeOver(0), stage.takeOver(2)];
  const story = { certificate: before, tail: primary.forkFrom(entry, 2) };
  primary.reports(story);
  follower.reports(story);
  expect(stage.finish(call)).toBe('first second');
  expect(stage.write('third', stage.addClient())).toBe('first second third');
  stage.settle();
  expect(stage.host(1).state!.log.includes(entry)).toBe(false);
});

test('with seven replicas a follower applies nothing until every member has stored the certificate', () => {
  const stage = Stage.open({ replicas: 7 });
  const [primary, follower] = [stage.takeOver(0), stage.takeOver(3)];
  const { call, bundle } = request(stage, 'second');
  // Only r1 gets all four votes. It stores the certificate and is cut off.
  stage.muffle(1);
  const { entry } = primary.propose([1, 2], [bundle]);
  follower.commit([1], entry);
  stage.wait(0.5);
  expect(stage.host(1).state!.certificate?.head).toBe(entry.head);
  stage.isolate(1);

  follower.reports({ tail: primary.forkFrom(entry, 2) }).suspect(1);
  expect(stage.finish(call)).toBe('first second');
  stage.reconnect(1);
  stage.settle();
  expect(stage.host(1).state!.log.includes(entry)).toBe(false);
});

test('a report brings the entries of its tail, which no other reachable replica may have', () => {
  const stage = Stage.open({ replicas: 5 });
  const liar = stage.takeOver(2);
  const call = stage.begin('second');
  // The liar's COMMIT goes to the primary alone, which applies the entry and is cut off.
  const { entry } = stage.next({ from: 0, type: 'prepare' });
  liar.commit([0], entry);
  stage.next({ from: 1, type: 'statement' });
  stage.muffle(0);
  stage.runUntil(() => stage.host(0).runtime!.appliedPosition === entry.position);
  stage.isolate(0);

  // It skips the view that has r1 as a member, so r2, r3 and r4 know only what r1 reports.
  liar.suspect(1, 2);
  expect(stage.finish(call)).toBe('first second');
  stage.reconnect(0);
  stage.settle();
});

test('a primary sends no entry that is not yet on its disk', () => {
  const stage = Stage.open();
  stage.host(0).disk.hang();
  stage.begin('second');
  stage.wait(0.5);
  // Had the follower got the entry, it would have applied it by now, and be its only holder.
  stage.isolate(1);
  stage.reboot(0);

  stage.write('third', stage.addClient());
  stage.reconnect(1);
  stage.settle();
  expect(stage.write('fourth')).toMatch(/^first (second third|third second) fourth$/);
});

// A lost disk is a Byzantine fault, so this is one fault more than is promised. Knowing its own directory
// to be new, the replica turns that fault into a mere absence.
test('an emptied replica does not help to start a view while the only copy is out of reach', () => {
  const stage = Stage.open({ liars: [1] });
  const feed = stage.drop({ to: 2, type: 'entries' });
  expect(stage.write('second')).toBe('first second');
  stage.isolate(0);
  stage.powerOff(1);
  stage.host(1).disk.wipe();
  stage.powerOn(1);
  feed();

  const call = stage.begin('third', stage.addClient());
  stage.wait(40);
  expect(call.settledAt).toBeUndefined();
  stage.reconnect(0);
  expect(stage.finish(call)).toBe('first second third');
  stage.runUntil(() => stage.host(1).state!.recovered, 'the emptied replica does not recover');
  stage.settle();
});
