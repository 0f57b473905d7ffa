// A replica that has fallen behind gets the whole history, by entries or from a checkpoint.
import { WINDOW_HEADROOM_BYTES, maxFrameBytes } from '@xpaxos/core/internal';
import { describe, expect, test } from 'vitest';
import { footprintOf } from '../../src/checkers/bounds.ts';
import { expectWhole, idle, KIB, makePrimary, manifestOf, MIB } from './script/checkpoints.ts';
import { openCheckpointed, openLarge, passCheckpoints, stableAt } from './script/checkpoints.ts';
import { Stage } from './script/stage.ts';

function askedFor(stage: Stage, to?: number) {
  return stage.sent({ to, type: 'want-chunk' }).map(({ hash }) => hash);
}

test('a replica that caught up by transfer is the only source for another', () => {
  const stage = openCheckpointed({ replicas: 5 });
  for (const replica of [3, 4]) stage.powerOff(replica);
  passCheckpoints(stage, 2);
  stage.powerOn(3);
  stage.settle();
  for (const other of [0, 1, 2]) stage.world.network.cut(stage.host(other), stage.host(4));
  stage.powerOn(4);
  expectWhole(stage);
  for (const replica of [3, 4]) expect(stage.noted(replica, 'load')).toHaveLength(1);
});

test('a view can start on two replicas that both got their state by transfer', () => {
  const stage = openCheckpointed();
  stage.powerOff(2);
  passCheckpoints(stage, 2);
  stage.powerOn(2);
  stage.settle();
  stage.powerOff(1);
  stage.write('without');
  passCheckpoints(stage, 2);
  const text = stage.write('latest');
  stage.powerOff(0);
  stage.powerOn(1);
  expect(stage.write('after')).toBe(`${text} after`);
  for (const replica of [1, 2]) expect(stage.noted(replica, 'load')).toHaveLength(1);
  stage.powerOn(0);
  expectWhole(stage);
});

test("an isolated primary's uncommitted entries never surface after it has taken a checkpoint from the others", () => {
  const stage = openCheckpointed();
  const doomed = stage.addClient();
  stage.write('hello', doomed);
  for (const to of [1, 2]) stage.drop({ from: doomed, to });
  stage.isolate(0);
  for (const word of ['stale', 'staler']) {
    stage.begin(word, doomed);
    stage.wait(0.2);
  }
  expect(stage.host(0).state!.tail).toHaveLength(2);
  stage.drop({ from: doomed });

  stage.write('meanwhile');
  passCheckpoints(stage, 2);
  stage.reconnect(0);
  stage.settle();
  expect(stage.noted(0, 'load')).toHaveLength(1);
  makePrimary(stage, 0);
  expect(expectWhole(stage)).not.toContain('stale');
});

test.each([
  ['chunk', 2],
  ['entries', 0],
] as const)('"%s" messages that are held over a view change are applied once', (type, missed) => {
  const stage = openCheckpointed();
  stage.powerOff(2);
  passCheckpoints(stage, missed);
  stage.write('missed');
  const release = stage.hold({ to: 2, type });
  stage.powerOn(2);
  stage.next({ to: 2, type });
  const call = stage.begin('across');
  stage.reboot(0);
  stage.finish(call);
  const { view } = stage;
  expect(view).toBeGreaterThan(1);
  expect(release()).toBeGreaterThan(0);
  expectWhole(stage);
  expect(stage.view).toBe(view);
});

test('catching up causes no view change, from a lag of none, one, or one or two checkpoint intervals ± 1', () => {
  const sample = openCheckpointed();
  const first = stableAt(sample);
  passCheckpoints(sample, 1);
  const interval = stableAt(sample) - first;
  const transfers = new Set<number>();
  for (const lag of [0, 1, ...[-1, 0, 1].flatMap((offset) => [interval + offset, 2 * interval + offset])]) {
    for (const sinceCheckpoint of [0, 1, interval - 1]) {
      const stage = openCheckpointed();
      for (let entries = 0; entries < sinceCheckpoint; entries++) stage.write('seen');
      stage.wait(1);
      stage.powerOff(2);
      for (let entries = 0; entries < lag; entries++) stage.write('miss');
      stage.wait(0.2);
      stage.powerOn(2);
      expectWhole(stage);
      expect(stage.replicas.map(({ state }) => state!.view)).toEqual([1, 1, 1]);
      transfers.add(stage.noted(2, 'load').length);
      if (lag <= 1) expect(askedFor(stage)).toEqual([]);
    }
  }
  expect(transfers).toEqual(new Set([0, 1]));
});

test('a transfer resumes after a restart, and fetches no stored chunk again', () => {
  const stage = openLarge(4);
  const { chunks } = manifestOf(stage, 0)!;
  const { disk } = stage.host(2);
  stage.powerOn(2);
  stage.runUntil(() => disk.chunks.size === 3);
  stage.powerOff(2);
  const missing = chunks.filter((hash) => !disk.chunks.has(hash));
  const asked = askedFor(stage).length;
  stage.powerOn(2);
  expectWhole(stage);
  expect(missing).not.toEqual([]);
  expect(askedFor(stage).slice(asked).sort()).toEqual(missing.sort());
});

describe.each([0, 1])('a transfer gets past r%i', (source) => {
  test.each([
    ['never answers', () => []],
    ['claims to have nothing', (message) => [{ ...message, chunk: undefined }]],
    ['sends other bytes', (message) => [{ ...message, chunk: Uint8Array.of(1, 2, 3) }]],
  ])('when that %s', (_, answer) => {
    const stage = openLarge(4);
    stage.rewrite({ from: source, type: 'chunk' }, answer);
    stage.powerOn(2);
    expectWhole(stage);
    expect(askedFor(stage, source)).not.toEqual([]);
    expect(stage.view).toBe(1);
  });
});

test.each([0, 1])('a transfer waits less than 4Δ for r%i when that answers nothing', (source) => {
  const stage = openLarge(4);
  for (const type of ['chunk', 'entries'] as const) stage.drop({ from: source, to: 2, type });
  stage.powerOn(2);
  stage.next({ to: source, type: 'want-chunk' });
  stage.wait(4);
  expect(stage.noted(2, 'load')).toHaveLength(1);
});

test('a source of entries that gives all that is missing is asked again, and not one that may be silent', () => {
  const stage = Stage.open();
  stage.drop({ from: 1, to: 2, type: 'entries' });
  for (const word of ['one', 'two', 'three']) {
    stage.write(word);
    stage.settle();
  }
  expect(stage.sent({ to: 0, type: 'fetch' })).toHaveLength(3);
  expect(stage.sent({ to: 1, type: 'fetch' })).toEqual([]);
});

test('two sources that stall cannot pass the last chunks back and forth', () => {
  const stage = openLarge(2, { replicas: 5 });
  for (const from of [0, 1]) stage.drop({ from, type: 'chunk' });
  stage.powerOn(4);
  expectWhole(stage);
  for (const source of [0, 1]) expect(askedFor(stage, source).length).toBeLessThanOrEqual(4);
  expect(stage.noted(4, 'load')).toHaveLength(1);
});

/** r2 is off and far behind, and only r1 knows that the latest checkpoint is stable. */
function openWithHiddenCheckpoint() {
  const stage = openCheckpointed();
  stage.powerOff(2);
  passCheckpoints(stage, 2);
  const older = stableAt(stage, 0);
  stage.rewrite({ from: 1, to: 0 }, (message) => {
    const isVote = message.type === 'statement' && message.statement.kind === 'CHECKPOINT';
    return isVote || message.type === 'checkpoint' ? [] : [message];
  });
  passCheckpoints(stage, 1, () => idle(stage), 1);
  return { stage, older };
}

test('a replica takes an older checkpoint when the only holder of the latest has died', () => {
  const { stage, older } = openWithHiddenCheckpoint();
  stage.drop({ from: 1, type: 'chunk' });
  const release = stage.hold({ from: 2, type: 'fetch' });
  stage.powerOn(2);
  stage.next({ from: 1, to: 2, type: 'checkpoint' });
  stage.wait(0.2);
  stage.powerOff(1);
  release();
  expect(stage.write('after')).toMatch(/^first more .*after$/);
  expect(stage.noted(2, 'load').map(({ manifest }) => manifest!.position)).toEqual([older]);
});

/** r0 has let go of its own copy of the checkpoint, for which it never saw the votes. Only r1 knows of it. */
function openWithLostCheckpoint(distance: number) {
  const { stage, older } = openWithHiddenCheckpoint();
  passCheckpoints(stage, distance, () => idle(stage), 1);
  const checkpoint = stage.host(1).state!.checkpoint!;
  passCheckpoints(stage, 4, () => void stage.write('more'), 1);
  const hear = stage.drop({ from: 1, to: 2 });
  const tellAndDie = () => {
    hear();
    stage.drop({ from: 1, to: 2, type: 'chunk' });
    stage.rewrite({ from: 1, to: 2, type: 'checkpoint' }, (message) => [{ ...message, checkpoint }]);
    stage.send(stage.host(1), [stage.host(2)], { type: 'checkpoint', checkpoint, isNeeded: false });
    stage.wait(0.2);
    stage.powerOff(1);
  };
  const expectOneLoad = () => {
    expect(stage.noted(2, 'transfer').map(({ manifest }) => manifest?.position)).toContain(
      checkpoint.manifest.position,
    );
    expect(stage.noted(2, 'load').map(({ manifest }) => manifest!.position)).toEqual([older]);
  };
  return { stage, tellAndDie, expectOneLoad };
}

test('a transfer turns from a stable checkpoint that nobody serves to one that a peer holds', () => {
  const { stage, tellAndDie, expectOneLoad } = openWithLostCheckpoint(0);
  const release = stage.hold({ to: 2, type: 'chunk' });
  stage.powerOn(2);
  stage.next({ to: 2, type: 'chunk' });
  tellAndDie();
  release();
  expect(stage.write('after')).toMatch(/^first more .*after$/);
  expectOneLoad();
});

test('a replica that gives up on a checkpoint keeps what it has replayed', () => {
  const { stage, tellAndDie, expectOneLoad } = openWithLostCheckpoint(20);
  stage.powerOn(2);
  stage.runUntil(() => stage.noted(2, 'load').length > 0);
  // The replay then takes long enough for a transfer to stall.
  const { disk } = stage.host(2);
  const usual = disk.latency;
  disk.latency = () => 2 * stage.world.delta;
  tellAndDie();
  stage.runUntil(() => stage.noted(2, 'transfer').length > 2);
  expect(stage.noted(2, 'transfer')[2]!.manifest, 'what replaces the stalled transfer').toBeUndefined();
  expect(stableAt(stage, 2)).toBe(stableAt(stage, 0));
  disk.latency = usual;
  expect(stage.write('after')).toMatch(/^first more .*after$/);
  expectOneLoad();
});

test('a transfer that turns to another checkpoint keeps the chunks that it has', () => {
  const { stage, older } = openWithHiddenCheckpoint();
  const kept = manifestOf(stage, 1)!.chunks[0]!;
  const mend = stage.rewrite({ to: 2, type: 'chunk' }, (message) => (message.hash === kept ? [message] : []));
  stage.powerOn(2);
  const { chunks } = stage.host(2).disk;
  stage.runUntil(() => chunks.has(kept));
  stage.runUntil(() => stage.noted(2, 'transfer').at(-1)!.manifest!.position === older);
  stage.wait(1);
  expect(chunks.has(kept)).toBe(true);
  mend();
  expectWhole(stage);
});

test('a peer that keeps reconnecting gets no more reads of the disk under way', () => {
  const stage = openCheckpointed();
  const [server, peer] = [stage.host(0), stage.host(2)];
  const hash = manifestOf(stage, 0)!.chunks[0]!;
  server.disk.hang();
  for (let round = 0; round < 5; round++) {
    stage.world.network.reset(server, peer);
    stage.next({ from: 0, to: 2, type: 'hello' });
    for (let asked = 0; asked < 20; asked++) stage.send(peer, [server], { type: 'want-chunk', hash });
    stage.wait(0.2);
  }
  server.disk.unhang();
  stage.wait(1);
  expect(stage.sent({ from: 0, type: 'chunk' })).toHaveLength(8);
});

test('a transfer ends while the others go on to further checkpoints', () => {
  const stage = openCheckpointed();
  stage.powerOff(2);
  passCheckpoints(stage, 2);
  const release = stage.hold({ to: 2, type: 'chunk' });
  stage.powerOn(2);
  stage.next({ to: 2, type: 'chunk' });
  passCheckpoints(stage, 2);
  release();
  for (let entries = 0; stage.noted(2, 'load').length === 0; entries++) {
    expect(entries).toBeLessThan(200);
    idle(stage);
  }
  expectWhole(stage);
  expect(stage.view).toBe(1);
});

test('with the window full of the largest operations, and a state larger than a frame, a view change and a transfer finish', () => {
  const windowBytes = 256 * KIB;
  const maxOperationBytes = windowBytes - WINDOW_HEADROOM_BYTES;
  const stage = Stage.open({ windowBytes, maxOperationBytes, checkpointBytes: 3 * MIB });
  const limit = maxFrameBytes(stage.world.cluster);
  let largest = 0;
  stage.world.network.watchers.add((_from, _to, { length }) => (largest = Math.max(largest, length)));
  stage.powerOff(2);
  const calls = Array.from({ length: 20 }, (_, page) => {
    const argument = ''.padEnd(maxOperationBytes - 32, `page ${page} `);
    return stage.submit({ kind: 'command', name: 'paste', argument });
  });
  stage.runUntil(
    () => stableAt(stage, 1) > 0 && stage.host(1).state!.tail.length + stage.host(0).state!.tail.length > 0,
  );
  expect(calls.at(-1)!.settledAt).toBeUndefined();
  stage.powerOff(0);
  stage.powerOn(2);
  expect(calls.map((call) => stage.finish(call))).toEqual(calls.map((_, page) => page + 1));
  expect(stage.query('skim')).toHaveLength(calls.length);
  stage.settle();
  const moved = stage.sent({ to: 2, type: 'chunk' }).reduce((sum, { chunk }) => sum + chunk!.length, 0);
  expect(moved).toBeGreaterThan(limit);
  expect(largest).toBeLessThanOrEqual(limit);
});

test('the log, the chunks and the memory stay bounded over many checkpoints, even with a replica away', () => {
  const stage = openCheckpointed({ windowBytes: 32 * KIB, maxOperationBytes: 16 * KIB });
  const measure = () => {
    const { disk, state, runtime } = stage.host(0);
    const records = disk.records.length - disk.first;
    return [records, disk.chunks.size, state!.log.entries.length, footprintOf(runtime!).items];
  };
  // By then the caches are full.
  passCheckpoints(stage, 200, () => idle(stage));
  const early = measure();
  stage.powerOff(2);
  passCheckpoints(stage, 200, () => idle(stage));
  const late = measure();
  expect(late.slice(0, 3)).toEqual(early.slice(0, 3));
  expect(late[3]).toBeLessThan(1.1 * early[3]!);
  stage.powerOn(2);
  expectWhole(stage);
  expect(stage.host(2).disk.chunks.size).toBe(early[1]);
});

test('a peer that was not asked for entries cannot start a transfer', () => {
  const stage = openCheckpointed();
  stage.drop({ to: 2, type: 'entries' });
  passCheckpoints(stage, 1);
  const checkpoint = stage.host(0).state!.checkpoint!;
  expect(stage.host(2).runtime!.appliedPosition).toBeLessThan(checkpoint.manifest.position);
  stage.send(stage.host(0), [stage.host(2)], { type: 'checkpoint', checkpoint, isNeeded: true });
  stage.wait(2);
  expect(stage.noted(2, 'transfer')).toEqual([]);
});

test('a replica that takes long to load its checkpoint tells the others to leave it out', () => {
  const stage = openCheckpointed();
  const saysFit = () => stage.sent({ from: 2, type: 'heartbeat' }).at(-1)!.fit;
  const { disk } = stage.host(2);
  stage.powerOff(2);
  disk.hang();
  stage.powerOn(2);
  stage.wait(3);
  expect(saysFit()).toBe(false);
  disk.unhang();
  stage.wait(3);
  expect(saysFit()).toBe(true);
});
