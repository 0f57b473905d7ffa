// Each row breaks one rule of a sound storage, and names the check that must notice and what it must say.
import { XPaxosError } from 'xpaxos';
import { damageChecks, memoryDisk, storageChecks } from 'xpaxos/testing';
import { expect, test } from 'vitest';
import { overriding } from './support.ts';

const CHECKS = [...storageChecks, ...damageChecks];
const FAILURE = new XPaxosError('STORAGE_FAILED', 'on purpose');
const later = (done, result?) => void setImmediate(() => done(result));

const answering = (method, change) => (sound) => ({
  [method]: (argument, done) => sound[method](argument, (result) => done(change(result, argument))),
});
const replaying = (change) => (sound) => ({
  open: (replay) => sound.open((record, extent) => replay(...change(record, extent))),
});
const failOnGaps = (found) => (found.includes(undefined) ? FAILURE : found);

// prettier-ignore
const BROKEN = [
  ['has no name', 'a new storage', 'its name', () => ({ name: '' })],
  ['always has something set aside', 'a new storage', 'the first open',
    (sound) => ({ open: (replay) => sound.open(replay).then(() => ({ hasSetAside: true })) })],
  ['takes no lock', 'sole ownership', 'DATA_DIR_LOCKED, but: it succeeded',
    (sound) => ({ open: (replay) => sound.open(replay).catch(() => ({ hasSetAside: false })) })],
  ["releases another's lock on close", 'sole ownership', 'DATA_DIR_LOCKED, but: it succeeded',
    (sound, shared) => ((shared.first ??= sound), { close: () => shared.first.close().then(() => sound.close()) })],
  ['wraps what replay throws', 'what replay throws', 'the very error',
    (sound) => ({ open: (replay) => sound.open(replay).catch(() => Promise.reject(FAILURE)) })],
  ['cannot close after a failed open', 'what replay throws', 'on purpose', (sound) => {
    let isOpen = false;
    return {
      open: (replay) => sound.open(replay).then((opened) => ((isOpen = true), opened)),
      close: () => (isOpen ? sound.close() : Promise.reject(FAILURE)),
    };
  }],
  ['sets nothing aside', 'setAside empties', 'the open after setAside', () => ({ setAside: async () => {} })],
  ['sets the chunks aside too', 'setAside empties', 'the chunk:',
    (sound, { disk }) => ({ setAside: () => (disk.wipe(), sound.setAside()) })],
  ['discards nothing', 'setAside empties', 'after discardSetAside', () => ({ discardSetAside: later })],
  ['answers an empty read at once', 'no callback', 'read called back before',
    (sound) => ({ read: (extents, done) => (extents.length ? sound.read(extents, done) : done([])) })],
  ['answers twice', 'no callback', 'keepChunks called back twice',
    (sound) => ({ keepChunks: (hashes, done) => sound.keepChunks(hashes, () => [done(), done()]) })],
  ['never answers', 'no callback', 'for dropBefore to call back', () => ({ dropBefore() {} })],
  ['closes without waiting', 'close waits', 'callbacks owed', (sound) => ({ close: async () => void sound.close() })],
  ['replays backwards', 'open replays', 'the replayed records', (sound) => ({
    async open(replay) {
      const all = [];
      const opened = await sound.open((...one) => all.unshift(one));
      for (const one of all) replay(...one);
      return opened;
    },
  })],
  ['replays other extents', 'open replays', 'the replayed extents',
    replaying((record, extent) => [record, { ...extent, offset: extent.offset + 1 }])],
  ['replays through one buffer', 'replay may keep', 'the kept records', (sound) => {
    const buffer = new Uint8Array(2 ** 20);
    return replaying((record, extent) => [(buffer.set(record), buffer.subarray(0, record.length)), extent])(sound);
  }],
  ['stores the buffer under a view', 'end to end', 'the records read', (sound) => ({
    append: (records, done) => sound.append(records.map((parts) => parts.map(({ buffer }) => new Uint8Array(buffer))), done),
  })],
  ['gives one offset for a whole append', 'offsets rise', 'the offsets are',
    answering('append', (extents) => extents.map(() => extents[0]))],
  ['reads in the order of the log', 'read gives the records', 'the records read',
    (sound) => ({ read: (extents, done) => sound.read(extents.toSorted((a, b) => a.offset - b.offset), done) })],
  ['drops the append that holds the offset', 'dropBefore lets go', 'the records that must stay',
    (sound) => ({ dropBefore: (offset, done) => sound.dropBefore(offset + 2000, done) })],
  ['drops part of an append', 'dropBefore lets go', 'starts at record 5', (sound, shared) => ({
    dropBefore: (offset, done) => ((shared.start = offset - 4000), later(done)),
    open: (replay) => sound.open((record, extent) => extent.offset >= shared.start && replay(record, extent)),
  })],
  ['lets a drop overtake a read', 'a read under way', 'the records read',
    (sound) => ({ read: (extents, done) => later(() => sound.read(extents, done)) })],
  ['loses chunks on close', 'put at once', 'after a restart',
    (sound) => ({ close: () => (sound.keepChunks(new Set(), () => {}), sound.close()) })],
  ['fails on a missing chunk', 'a missing chunk', 'getChunk failed', answering('getChunk', (chunk) => chunk ?? FAILURE)],
  ['skips a chunk that it has', 'putChunk replaces', 'the chunk:', (sound) => ({
    putChunk: (hash, chunk, done) => sound.getChunk(hash, (old) => (old ? done() : sound.putChunk(hash, chunk, done))),
  })],
  ['ignores the offset of a part', 'gives each part', 'the parts',
    (sound) => ({ getChunkParts: (parts, done) => sound.getChunkParts(parts.map((part) => ({ ...part, offset: 0 })), done) })],
  ['pads a part that is cut short', 'missing or cut short', 'the parts',
    answering('getChunkParts', (found, parts) => found.map((part, at) => part ?? new Uint8Array(parts[at].length)))],
  ['fails all parts for one', 'missing or cut short', 'getChunkParts failed', answering('getChunkParts', failOnGaps)],
  ['keeps every chunk', 'keepChunks deletes', 'the chunks', () => ({ keepChunks: (_, done) => later(done) })],
  ['sweeps chunks that came after the call', 'keepChunks spares', 'the chunks',
    (sound) => ({ keepChunks: (hashes, done) => later(() => sound.keepChunks(hashes, done)) })],
  ['lets go of a chunk before its callback', 'share one sync', 'in the first callback',
    (sound) => ({ putChunk: (hash, chunk, done) => sound.putChunk(hash, chunk, () => later(done)) })],
  ['ends its replay at damage', 'DATA_CORRUPT', 'DATA_CORRUPT, but: it succeeded',
    (sound) => ({ open: (replay) => sound.open(replay).catch(() => ({ hasSetAside: false })) })],
  ['fails a whole read for one record', 'undefined for a damaged record', 'read failed', answering('read', failOnGaps)],
  ['fails on a damaged chunk', 'a damaged chunk', 'getChunk failed', answering('getChunk', (chunk) => chunk ?? FAILURE)],
];

const checkFor = (rule) => CHECKS.find(({ name }) => name.includes(rule));

test.concurrent.each(BROKEN)('a storage that %s fails', async (_flaw, rule, complaint, breakIt) => {
  const disk = memoryDisk();
  const shared = { disk };
  const storage = () => {
    const sound = disk.storage();
    return overriding(sound, breakIt(sound, shared));
  };
  await expect(checkFor(rule).run({ ...disk, storage }, { timeoutMs: 300 })).rejects.toThrow(complaint);
});

test('every check has a storage that fails it', () => {
  expect(new Set(BROKEN.map(([, rule]) => checkFor(rule)))).toEqual(new Set(CHECKS));
});
