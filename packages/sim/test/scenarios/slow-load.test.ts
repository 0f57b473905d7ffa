import { expect, test } from 'vitest';
import { expectWhole, openCheckpointed, openLarge, passCheckpoints } from './script/checkpoints.ts';

test('a transfer that stalls does not restart a load that is only slow', () => {
  const stage = openCheckpointed({ liars: [0] });
  stage.wait(2);
  stage.powerOff(2);
  passCheckpoints(stage, 3);
  const { disk } = stage.host(2);
  const storageFor = disk.storageFor.bind(disk);
  let held: (() => void) | undefined;
  disk.storageFor = (process) => {
    const storage = storageFor(process);
    const getChunk = (...call) =>
      held ? storage.getChunk(...call) : (held = () => storage.getChunk(...call));
    return { ...storage, getChunk };
  };
  const undo = [stage.drop({ type: 'chunk' }), stage.drop({ from: 1, type: 'checkpoint' })];
  stage.powerOn(2);
  stage.runUntil(() => stage.noted(2, 'transfer').length > 0);
  stage.wait(40);
  expect(stage.noted(2, 'load').length, 'the loads begun again').toBe(0);
  for (const stop of [...undo, held!]) stop();
  expectWhole(stage);
});

test('an empty replica loads the chunks as they come, and reads none of them back', () => {
  const stage = openLarge(4);
  const { disk } = stage.host(2);
  disk.wipe();
  const storageFor = disk.storageFor.bind(disk);
  const found: string[] = [];
  disk.storageFor = (process) => {
    const storage = storageFor(process);
    const getChunk = (hash, done) => {
      if (disk.chunks.has(hash)) found.push(hash);
      storage.getChunk(hash, done);
    };
    return { ...storage, getChunk };
  };
  stage.powerOn(2);
  expectWhole(stage);
  expect([stage.noted(2, 'load').length, found]).toEqual([1, []]);
});
