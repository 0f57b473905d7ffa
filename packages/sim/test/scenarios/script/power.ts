import { expectWhole } from './checkpoints.ts';
import type { Stage } from './stage.ts';

export const CHECKPOINT_WRITES = new Set(['append', 'putChunk', 'keepChunks', 'dropBefore']);

export interface Episode {
  /** The same cluster each time. */
  open(): Stage;
  play(stage: Stage): void;
  /** That nothing is lost. By default of the diary. */
  check?(stage: Stage): void;
}

/**
 * Each write to a victim's disk has two moments: when it is asked for, and when it has taken effect unknown to the
 * replica. Cuts the power of all victims at one of them, and gives the name of the call if the episode got that far.
 */
function crashAt(moment: number, victims: readonly number[], episode: Episode) {
  const stage = episode.open();
  const { scheduler, delta } = stage.world;
  let struck: string | undefined;
  let moments = 0;
  const strike = (call: string) => {
    if (moments++ !== moment) return;
    struck = call;
    for (const victim of victims) {
      stage.host(victim).running!.process.pause();
      scheduler.after(0, () => stage.powerOff(victim));
      scheduler.after(delta / 10, () => stage.powerOn(victim));
    }
  };
  for (const victim of victims) stage.host(victim).disk.onWrite = strike;
  episode.play(stage);
  stage.wait(0.3);
  for (const victim of victims) stage.host(victim).disk.onWrite = undefined;
  (episode.check ?? expectWhole)(stage);
  return struck;
}

export function crashAtEveryWrite(victims: readonly number[], episode: Episode) {
  const calls: string[] = [];
  for (let call; (call = crashAt(calls.length, victims, episode));) calls.push(call);
  return calls;
}
