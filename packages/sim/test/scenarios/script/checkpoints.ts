import { expect } from 'vitest';
import { Stage, type StageOptions } from './stage.ts';

export const KIB = 1024;
export const MIB = 1024 * KIB;

/** A checkpoint after about every sixth entry. */
export const OFTEN = { checkpointBytes: 16 * KIB };

/** Of the replica's latest stable checkpoint. */
export function manifestOf(stage: Stage, replica: number) {
  return stage.host(replica).state!.checkpoint?.manifest;
}

export function stableAt(stage: Stage, replica = stage.primary) {
  return manifestOf(stage, replica)?.position ?? 0;
}

/** Commits one entry that leaves the diary as it is. */
export function idle(stage: Stage) {
  stage.commit('pass');
}

export function passCheckpoints(
  stage: Stage,
  count: number,
  step = () => void stage.write('more'),
  replica?: number,
) {
  for (let passed = 0; passed < count; passed++) {
    const before = stableAt(stage, replica);
    for (let entries = 0; stableAt(stage, replica) <= before; entries++) {
      if (entries === 100) throw new Error('No checkpoint becomes stable.');
      step();
      stage.wait(0.2);
    }
  }
}

/** A cluster in its first view, in which every replica has a stable checkpoint and has compacted its log. */
export function openCheckpointed(options?: StageOptions) {
  const stage = Stage.open({ ...OFTEN, ...options });
  passCheckpoints(stage, 1);
  return stage;
}

/** A cluster whose last replica is off, and has missed a checkpoint of more than `mebibytes` chunks. */
export function openLarge(mebibytes: number, options?: StageOptions) {
  const stage = Stage.open({ checkpointBytes: mebibytes * MIB, ...options });
  stage.powerOff(stage.replicas.length - 1);
  // No two chunks are equal.
  let pages = 0;
  passCheckpoints(stage, 1, () => void stage.commit('paste', ''.padEnd(MIB, `page ${pages++} `)));
  return stage;
}

/** Restarts primaries until the view comes round to this replica. */
export function makePrimary(stage: Stage, replica: number) {
  for (let turns = 0; stage.primary !== replica; turns++) {
    if (turns === 10) throw new Error(`r${replica} does not become primary.`);
    const { view } = stage;
    stage.reboot(stage.primary);
    stage.runUntil(() => stage.view > view);
    stage.wait(2);
  }
}

/** Every replica runs and may vote. A last write then has the checkers compare their whole diaries. */
export function expectWhole(stage: Stage) {
  const isFit = ({ runtime }: Stage['replicas'][number]) => runtime?.protocol.standing.isFit === true;
  stage.settle();
  stage.runUntil(() => stage.replicas.every(isFit), 'a replica does not repair itself');
  const text = stage.write('last');
  stage.settle();
  const written = stage.referee.history.calls.filter(
    ({ name, settledAt, error }) => name === 'write' && settledAt !== undefined && !error,
  );
  for (const { value } of written)
    expect(`${text} `.startsWith(`${value} `), `"${value}" is kept`).toBe(true);
  return text;
}

/** A chunk that is as well formed as the true one, but in which the diary begins with another word. */
export function doctored(chunk: Uint8Array) {
  return new Uint8Array(
    Buffer.from(Buffer.from(chunk).toString('latin1').replace('first', 'fraud'), 'latin1'),
  );
}
