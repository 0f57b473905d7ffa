// Nothing acknowledged is lost, skipped or repeated, whenever the power fails.
import { describe, expect, test } from 'vitest';
import { expectWhole, idle, openCheckpointed, passCheckpoints } from './script/checkpoints.ts';
import { CHECKPOINT_WRITES, crashAtEveryWrite, type Episode } from './script/power.ts';
import type { Stage } from './script/stage.ts';

function blackOut(stage: Stage) {
  const { everyone } = stage.world.roster;
  for (const replica of everyone) stage.powerOff(replica);
  for (const replica of everyone) stage.powerOn(replica);
}

describe.each([1, 3, 5])('when all of %i replicas lose power', (replicas) => {
  test('just after a reply, at each distance from a checkpoint, the entry is kept', () => {
    const stage = openCheckpointed({ replicas });
    for (let round = 0; round < 8; round++) {
      const text = stage.write(`cut${round}`);
      blackOut(stage);
      expect(stage.write('on')).toBe(`${text} on`);
    }
    expectWhole(stage);
  });

  test('just after a view change, its log is kept', () => {
    const stage = openCheckpointed({ replicas });
    for (let round = 0; round < 4; round++) {
      const { view } = stage;
      const text = stage.write(`cut${round}`);
      stage.reboot(stage.primary);
      stage.runUntil(() => stage.view > view);
      blackOut(stage);
      expect(stage.write('on')).toBe(`${text} on`);
    }
    expectWhole(stage);
  });
});

function viewChange(replicas: number): Episode {
  return {
    open: () => openCheckpointed({ replicas }),
    play(stage) {
      // The view changes over an entry that is on the primary's disk and not yet committed.
      const call = stage.begin('pending');
      stage.runUntil(() => stage.host(0).disk.isWriting);
      stage.runUntil(() => !stage.host(0).disk.isWriting);
      stage.reboot(0);
      stage.finish(call);
    },
  };
}

/** The second, so that there is a first whose chunks and entries it lets go of. */
function checkpoint(replicas: number, seed = 1): Episode {
  const open = () => {
    const stage = openCheckpointed({ replicas, seed });
    for (let entries = 0; entries < 4; entries++) idle(stage);
    stage.wait(0.2);
    return stage;
  };
  const play = (stage: Stage) => {
    // The second entry lies beyond the checkpoint, which must not take it along.
    stage.write('due');
    stage.write('beyond');
  };
  return { open, play };
}

describe.each([
  ['r0', [0]],
  ['r1', [1]],
  ['r2', [2]],
  ['every replica at once', [0, 1, 2]],
])('the cluster survives a crash of %s', (_, victims) => {
  test('at every write of a view change', () => {
    expect(crashAtEveryWrite(victims, viewChange(3)).length).toBeGreaterThanOrEqual(4 * victims.length);
  });

  test('at every write of a checkpoint and a compaction', () => {
    expect(new Set(crashAtEveryWrite(victims, checkpoint(3)))).toEqual(CHECKPOINT_WRITES);
  });
});

test('a lone replica survives a crash at every write of a view change', () => {
  expect(crashAtEveryWrite([0], viewChange(1)).length).toBeGreaterThanOrEqual(4);
});

test('a lone replica survives a crash at every write of a checkpoint and a compaction', () => {
  // With no peer to cover for it, the order in which its writes complete matters. The seeds vary that.
  for (const seed of [1, 2, 3])
    expect(new Set(crashAtEveryWrite([0], checkpoint(1, seed)))).toEqual(CHECKPOINT_WRITES);
});

test('a replica survives a crash at every write of a transfer', () => {
  const calls = crashAtEveryWrite([2], {
    open() {
      const stage = openCheckpointed();
      stage.powerOff(2);
      passCheckpoints(stage, 2);
      return stage;
    },
    play(stage) {
      stage.powerOn(2);
      stage.runUntil(() => stage.referee.hasAppliedAll(stage.host(2)));
    },
  });
  expect(new Set(calls)).toEqual(CHECKPOINT_WRITES);
});
