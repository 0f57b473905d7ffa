// What a new view takes from the tails that were reported, and what it leaves.
import { toCertificate } from '@xpaxos/core/internal';
import { expect, test } from 'vitest';
import { Stage } from './script/stage.ts';

const YEAR_MS = 365 * 24 * 3600 * 1000;

test('a reported entry with a forged client signature is cut', () => {
  const stage = Stage.open();
  const liar = stage.takeOver(0);
  const forged = liar.forgeAfter(stage.sent({ type: 'request' }).at(-1)!.bundle, 'forged');
  liar.reports({ tail: [liar.prepare([forged])] }).suspect(1);
  expect(stage.write('second')).toBe('first second');
  stage.settle();
});

test('a reported entry stamped in the year 9999 is cut', () => {
  const stage = Stage.open();
  const year = stage.query('year');
  stage.wait(1);
  const liar = stage.takeOver(0);
  liar.reports({ tail: [liar.prepare([], Date.UTC(9999, 5))] }).suspect(1);
  expect(stage.query('year'), 'the year that the machine sees').toBe(year);
  stage.settle();
});

test('an entry that every reporting member holds is kept, however far ahead its stamp', () => {
  const stage = Stage.open();
  // Both members' clocks jump a year while they commit one entry.
  stage.host(0).skewMs = stage.host(1).skewMs = YEAR_MS;
  stage.drop({ from: 1, to: 2 });
  const call = stage.begin('second');
  stage.next({ from: 0, type: 'reply' });
  stage.powerOff(0);
  stage.powerOff(1);
  expect(stage.finish(call)).toBe('first second');

  stage.host(0).skewMs = 0;
  stage.powerOn(0);
  expect(stage.write('third', stage.addClient())).toBe('first second third');
  stage.settle();
});

test('a member keeps the entries that it confirmed, though the view never started for it', () => {
  const stage = Stage.open({ replicas: 5 });
  const [supplier, member] = [stage.takeOver(0), stage.takeOver(2)];
  // Only the liars have this entry. r1 and r3 select and confirm it, and wait in vain for r2.
  const secret = supplier.prepare([]);
  member.confirms = false;
  supplier.reports({ tail: [secret] }).suspect(1);
  stage.next({ from: 3, type: 'view' }, ({ suspects }) => suspects.at(-1)!.view === 2);

  // r2 completes the START by itself. Every later view must build on it, and the liars serve nothing.
  const [first, second] = [1, 3].map((from) => stage.sent({ from, type: 'statement' }).at(-1)!.statement);
  const confirms = toCertificate([first!, second!, member.signClaim(first!)]);
  const start = { ...confirms, founders: member.story.start!.founders };
  for (const liar of [supplier, member]) liar.reports({ start, certificate: undefined, tail: [] });
  expect(stage.write('second')).toBe('first second');
  stage.settle();
  expect(stage.host(4).state!.log.includes(secret.entry)).toBe(true);
});
