import { expect, test } from 'vitest';
import { selectStart } from '../src/pbft/view-change.ts';
import { GENESIS } from '../src/shared/stance.ts';

// A head is spelled as its log, with one letter for each entry.
const at = (log: string) => ({ position: log.length, head: log });
const lock = (view: number, log: string, start = '') => ({ view, start, point: at(log) });
const run = (view: number, log: string, start = '') => ({
  view,
  start,
  first: start.length,
  heads: Array.from({ length: log.length - start.length + 1 }, (_, more) =>
    log.slice(0, start.length + more),
  ),
});
const report = (locked, ...runs) => ({ view: 9, signer: 0, signature: '', lock: locked, runs });
const UNLOCKED = { view: 0, start: '', point: GENESIS };
const select = (...reports) => selectStart(reports, 1, 3)?.head;

test('a lock that one replica holds is kept, once another vouches for it', () => {
  const holder = report(lock(1, 'ab'), run(1, 'ab'));
  const behind = report(lock(1, 'a'), run(1, 'a'));
  expect(select(holder, behind, report(lock(1, 'a'), run(1, 'ab')))).toBe('ab');
  // It may be decided, or the holder may lie: only a fourth report can tell.
  expect(select(holder, behind, behind)).toBeUndefined();
  expect(select(holder, behind, behind, behind)).toBe('a');
});

test('a later view outranks a longer log', () => {
  const later = run(2, 'ax', 'a');
  const reports = [report(lock(2, 'ax', 'a'), later), report(lock(1, 'abc'), run(1, 'abc'), later)];
  expect(select(...reports, report(UNLOCKED, run(1, 'abc')))).toBe('ax');
});

test('a lying primary cannot displace a lock with a longer fork that it showed to one replica', () => {
  const liar = report(lock(1, 'xyz'), run(1, 'xyz'));
  const [fooled, holder] = [report(UNLOCKED, run(1, 'xyz')), report(lock(1, 'a'), run(1, 'a'))];
  expect(select(liar, fooled, holder)).toBeUndefined();
  expect(select(liar, fooled, holder, holder)).toBe('a');
});

test('nor with a fork that it made the start of the view for that replica', () => {
  const fork = run(2, 'xyz', 'xyz');
  const holder = report(lock(2, 'a'), run(2, 'a'));
  expect(select(report(lock(2, 'xyz', 'xyz'), fork), report(UNLOCKED, fork), holder)).toBeUndefined();
});
