import { expect, test } from 'vitest';
import { Chooser, walk } from '../src/search/choice-tree.ts';
import { ruleNamed } from '../mutations/rules.ts';
import { loadWithout } from '../src/search/patched.ts';
import { replay, search } from '../src/search/search.ts';

const bound = (rewirings = 0, faults = 0, delays = 0) => ({ rewirings, faults, delays });
const letters = [{ name: 'a' }, { name: 'b' }, { name: 'c' }];

test('the walk visits each path within the bounds once, though choices depend on earlier ones', () => {
  const words: string[] = [];
  walk([bound(1, 0, 0), bound(0, 0, 2)], (path) => {
    const chooser = new Chooser(path);
    let word = chooser.choose('rewirings', 'first', letters).name;
    while (word.length < 4 && !word.endsWith('c')) word += chooser.choose('delays', word, letters).name;
    words.push(word);
    return chooser;
  });
  expect(words.sort().join(' ')).toBe('aaaa aaab aaac aaba aabb aabc aac abaa abab abac abba abc ac baaa c');
});

test('the walk refuses a run that does not repeat itself', () => {
  let runs = 0;
  const visit = (path: ReadonlyMap<number, number>) => {
    const chooser = new Chooser(path);
    chooser.choose('faults', `run ${runs++}`, letters);
    return chooser;
  };
  expect(() => walk([bound(0, 1, 0)], visit)).toThrow('not deterministic');
});

test('no single rewiring breaks a promise, whichever replica is the twin, and every milestone is reached', () => {
  const { schedules, reached, failure } = search({ twins: [0, 1, 2], bounds: [bound(1)] });
  expect(failure).toBeUndefined();
  // For each twin: the default, and nine other partitions in each of three views.
  expect(schedules).toBe(3 * (1 + 9 * 3));
  expect(reached.get('the final commit succeeded')).toBe(schedules);
  expect([...reached].filter(([, count]) => count === 0)).toEqual([]);
});

test('nor does a single fault, with the first follower as the twin', () => {
  const { schedules, failure } = search({ twins: [1], bounds: [bound(0, 1)] });
  expect(failure).toBeUndefined();
  expect(schedules).toBeGreaterThan(60);
});

test('without the 2Δ wait an entry is lost, in a schedule that replays and that the shipped code survives', async () => {
  const patched = await loadWithout(ruleNamed('no-wait'));
  const { failure } = patched.search({ twins: [1], bounds: [bound(1)] });
  expect(failure?.violation?.message).toMatch(/^one-order|contradicts what this replica applied/);
  const lines: string[] = [];
  expect(patched.replay(failure!.schedule, (line) => lines.push(line))).toEqual(failure);
  expect(lines.join('\n')).toContain(failure!.departures[0]);
  expect(replay(failure!.schedule).violation).toBeUndefined();
});

test('delays come so close to Δ that a wait of 1.9Δ is too short', async () => {
  const file = 'packages/core/src/protocol/view-change.ts';
  const find = '(this.announcedAt ?? Infinity) + 2 *';
  const patches = [{ file, find, replace: find.replace('2', '1.9') }];
  const patched = await loadWithout({ name: 'full-wait', patches });
  const { failure } = patched.search({ twins: [1], bounds: [bound(1, 1)] });
  expect(failure?.departures.join()).toContain('the correct pair is slow');
  expect(replay(failure!.schedule).violation).toBeUndefined();
});

test.each(['r3', 'r1,x', 'r1,0.99', 'r1,9999.1'])('%s is refused as a schedule', (schedule) => {
  expect(() => replay(schedule)).toThrow('schedule');
});

test('an unknown rule is refused with the names of the known ones', () => {
  expect(() => ruleNamed('gravity')).toThrow('no-wait');
});
