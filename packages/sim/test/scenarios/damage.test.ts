// A replica repairs what its disk has lost, or abstains. Unless listed as a liar, it is held to every check.
import { decodeRecord, pardonText } from '@xpaxos/core/internal';
import { describe, expect, test } from 'vitest';
import { Disk } from '../../src/world/disk.ts';
import { doctored, expectWhole, KIB, makePrimary, manifestOf } from './script/checkpoints.ts';
import { openCheckpointed, openLarge, passCheckpoints } from './script/checkpoints.ts';
import { Stage } from './script/stage.ts';

/** Makes the record of one entry fail its checksum, and gives the entry's position. */
function rot(stage: Stage, replica: number, word: string) {
  const { disk } = stage.host(replica);
  const offset = disk.records.findIndex((record) => Buffer.from(record).includes(word));
  disk.damaged.add(offset);
  const record = decodeRecord(disk.records[offset]!, stage.world.crypto);
  if (record.type !== 'entry') throw new Error('That is no entry.');
  return record.entry.position;
}

/** Only r0 and r1 hold the word "second", and r1 has to read it from disk. */
function openWithOldEntry() {
  const stage = Stage.open({ windowBytes: 32 * KIB, maxOperationBytes: 16 * KIB });
  stage.powerOff(2);
  stage.write('second');
  for (let entries = 0; entries < 30; entries++) stage.write('more');
  stage.wait(1);
  return stage;
}

function expectNoAnswerUntil(stage: Stage, remedy: () => void) {
  const call = stage.begin('waiting', stage.addClient());
  stage.wait(40);
  expect(call.settledAt).toBeUndefined();
  remedy();
  expect(stage.finish(call)).toMatch(/^first second .*waiting$/);
  expectWhole(stage);
}

describe('an entry that rots while the replica runs', () => {
  test('is fetched again, stored and passed on', () => {
    const stage = openWithOldEntry();
    const position = rot(stage, 1, 'second');
    stage.drop({ from: 2, to: 0, type: 'fetch' });
    stage.powerOn(2);
    expectWhole(stage);
    const { state, disk } = stage.host(1);
    expect(stage.sent({ from: 1, type: 'fetch' })).not.toEqual([]);
    expect(disk.damaged).not.toContain(state!.log.at(position)!.extent!.offset);
    expect(stage.view).toBe(1);
  });

  test('holds up the next view until the other copy is back', () => {
    const stage = openWithOldEntry();
    rot(stage, 1, 'second');
    stage.powerOff(0);
    stage.powerOn(2);
    expectNoAnswerUntil(stage, () => stage.powerOn(0));
  });
});

test('replicas that each lost other entries of one stretch mend each other', () => {
  const stage = Stage.open({ windowBytes: 32 * KIB, maxOperationBytes: 16 * KIB });
  stage.powerOff(2);
  const words = Array.from({ length: 60 }, (_, index) => `<${index}>`);
  for (const word of words) stage.write(word);
  stage.wait(1);
  words.slice(0, 30).forEach((word, index) => rot(stage, index % 2, word));
  stage.powerOn(2);
  expectWhole(stage);
  expect(stage.view).toBe(1);
});

test('a replica whose log was set aside starts no view without the entry that it lost', () => {
  const stage = openWithOldEntry();
  const { disk } = stage.host(1);
  rot(stage, 1, 'second');
  stage.powerOff(0);
  stage.reboot(1);
  stage.powerOn(2);
  expectNoAnswerUntil(stage, () => {
    expect(disk.hasSetAside).toBe(true);
    stage.powerOn(0);
  });
  stage.runUntil(() => !disk.hasSetAside, 'what was set aside is never discarded');
});

test('replicas whose logs were all set aside do not found an empty cluster', () => {
  const stage = Stage.open();
  const { everyone } = stage.world.roster;
  for (const replica of everyone) stage.powerOff(replica);
  for (const replica of everyone) rot(stage, replica, 'first');
  for (const replica of everyone) stage.powerOn(replica);
  const statements = stage.sent({ type: 'statement' }).length;
  const call = stage.begin('second', stage.addClient());
  stage.wait(40);
  expect(call.settledAt).toBeUndefined();
  expect(stage.sent({ type: 'statement' })).toHaveLength(statements);
  expect(stage.replicas.map(({ disk }) => disk.hasSetAside)).toEqual([true, true, true]);
});

const HARMS: Record<string, (chunks: Disk['chunks'], hash: string) => unknown> = {
  'has a flipped bit': (chunks, hash) => (chunks.get(hash)![3]! ^= 4),
  'is truncated': (chunks, hash) => chunks.set(hash, chunks.get(hash)!.subarray(0, -1)),
  'is missing': (chunks, hash) => chunks.delete(hash),
};

function soundChunks(stage: Stage, replica: number) {
  const { chunks } = stage.host(replica).disk;
  return [...chunks].flatMap(([hash, chunk]) => (stage.world.crypto.hash(chunk) === hash ? hash : []));
}

describe.each(Object.entries(HARMS))('a chunk of a checkpoint %s', (_, harm) => {
  test.each([
    ['sessions', 0],
    ['state', 1],
  ])('in the %s of the next primary, which fetches that one chunk', (_part, index) => {
    const stage = openCheckpointed();
    const { chunks } = manifestOf(stage, 1)!;
    harm(stage.host(1).disk.chunks, chunks[index]!);
    stage.reboot(1);
    stage.runUntil(() => stage.noted(1, 'load').length > 0);
    expect(stage.sent({ type: 'want-chunk' }).map(({ hash }) => hash)).toEqual([chunks[index]]);
    for (const replica of [0, 1, 2]) expect(soundChunks(stage, replica).sort()).toEqual(chunks.toSorted());
    makePrimary(stage, 1);
    expectWhole(stage);
  });

  test('on a lone replica, which stops, says why and deletes nothing', () => {
    const stage = openCheckpointed({ replicas: 1 });
    const { disk } = stage.host(0);
    harm(disk.chunks, manifestOf(stage, 0)!.chunks[1]!);
    const before = [disk.first, new Map(disk.chunks)];
    stage.reboot(0);
    expect(() => stage.wait(2)).toThrow(/DATA_CORRUPT: The checkpoint .* is damaged.*xpaxos restore/);
    expect([disk.first, disk.chunks]).toEqual(before);
  });
});

test('a chunk that has changed on disk but still parses is not loaded', () => {
  const stage = openCheckpointed();
  const { chunks } = stage.host(2).disk;
  const hash = manifestOf(stage, 2)!.chunks.at(-1)!;
  chunks.set(hash, doctored(chunks.get(hash)!));
  stage.reboot(2);
  expectWhole(stage);
  expect(soundChunks(stage, 2)).toContain(hash);
});

test('replicas that each lost another chunk mend each other', () => {
  const stage = openLarge(2);
  stage.powerOn(2);
  stage.settle();
  const { chunks } = manifestOf(stage, 0)!;
  for (const replica of [0, 1, 2]) {
    stage.host(replica).disk.chunks.delete(chunks[replica]!);
    stage.reboot(replica);
  }
  expectWhole(stage);
  for (const replica of [0, 1, 2]) expect(soundChunks(stage, replica).sort()).toEqual(chunks.toSorted());
});

test('a replica that finds a chunk damaged as it serves it fetches it again', () => {
  const stage = openLarge(2);
  const { chunks } = manifestOf(stage, 0)!;
  stage.host(0).disk.chunks.clear();
  stage.powerOn(2);
  expectWhole(stage);
  expect(soundChunks(stage, 0).sort()).toEqual(chunks.toSorted());
  expect(stage.view).toBe(1);
});

describe.each([
  ['the primary', 0],
  ['a follower', 1],
  ['a passive replica', 2],
])('%s', (_, victim) => {
  test('recovers from a wiped disk, and can stand in for another', () => {
    const stage = openCheckpointed();
    passCheckpoints(stage, 1);
    stage.powerOff(victim);
    // It may report before it learns of its loss, and is then rightly accused.
    stage.referee.byzantine.add(victim);
    stage.host(victim).disk.wipe();
    stage.powerOn(victim);
    stage.runUntil(() => stage.host(victim).state!.recovered);
    expect([...stage.referee.accusations].filter((charge) => charge !== `r${victim} state-loss`)).toEqual([]);
    const text = expectWhole(stage);
    stage.powerOff((victim + 1) % 3);
    expect(stage.write('after')).toBe(`${text} after`);
  });

  test('recovers from an old copy of its disk, with a pardon at most', () => {
    const stage = openCheckpointed({ liars: [victim] });
    const { scheduler, adminKey, cluster } = stage.world;
    const { disk } = stage.host(victim);
    const copy = new Disk(scheduler, disk.latency);
    copy.copyFrom(disk);
    passCheckpoints(stage, 2);
    stage.powerOff(victim);
    disk.copyFrom(copy);
    stage.powerOn(victim);
    const text = expectWhole(stage);
    stage.runUntil(() => stage.referee.hasAppliedAll(stage.host(victim)));

    const { view } = stage;
    const signature = adminKey.sign(pardonText(cluster.id, 0, victim, view));
    const pardon = { epoch: 0, replica: victim, view, admin: adminKey.publicKey, signature };
    stage.send(stage.client, stage.replicas, { type: 'status-request', id: 1, pardon });
    stage.wait(2);
    stage.powerOff((victim + 1) % 3);
    expect(stage.write('after')).toBe(`${text} after`);
  });

  test.each(['append', 'putChunk', 'keepChunks', 'dropBefore'])(
    'stops when one %s fails, and rejoins after a restart',
    (failing) => {
      const stage = openCheckpointed();
      const host = stage.host(victim);
      host.disk.onWrite = (call) => {
        if (call !== failing) return;
        host.disk.failsNext = true;
        host.disk.onWrite = undefined;
      };
      for (let entries = 0; entries < 8; entries++) stage.write('more');
      expect(host.stoppedBy).toMatchObject({
        code: 'STORAGE_FAILED',
        message: expect.stringMatching(/failed a sync/),
      });
      passCheckpoints(stage, 2);
      expect(host.running).toBeUndefined();
      stage.powerOn(victim);
      expectWhole(stage);
    },
  );

  test('is left out while its disk hangs and its links work, and catches up afterwards', () => {
    const stage = openCheckpointed();
    const { disk } = stage.host(victim);
    disk.hang();
    const heartbeats = stage.sent({ from: victim, type: 'heartbeat' }).length;
    stage.write('hung');
    passCheckpoints(stage, 3);
    expect(stage.sent({ from: victim, type: 'heartbeat' }).length).toBeGreaterThan(heartbeats);
    expect(stage.world.roster.isMember(victim, stage.view)).toBe(false);
    disk.unhang();
    expectWhole(stage);
  });
});

test('the only copy of an entry is read again after a failure that passes', () => {
  const stage = openWithOldEntry();
  rot(stage, 1, 'second');
  stage.powerOff(0);
  stage.powerOn(2);
  const call = stage.begin('waiting', stage.addClient());
  stage.runUntil(() => stage.noted(1, 'damaged').length > 0);
  stage.host(1).disk.damaged.clear();
  expect(stage.finish(call)).toMatch(/^first second .*waiting$/);
});
