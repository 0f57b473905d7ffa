// An exception that escaped would stop a replica or the run, and the checkers allow neither.
import { decodeMessage, encodeMessage } from '@xpaxos/core/internal';
import { describe, expect, test } from 'vitest';
import { distortions } from './script/distort.ts';
import { Stage } from './script/stage.ts';

/** The liar ends each view that it is part of: r0 is primary and then passive, r1 has every role in turn. */
function play(stage: Stage, liar: number) {
  stage.run(0);
  const script = stage.corrupt(liar);
  for (const word of ['a', 'b', 'c']) {
    stage.write(word);
    script.suspect(stage.view);
  }
  expect(stage.write('d')).toBe('a b c d');
  stage.settle();
}

describe.each([0, 1])('when r%i lies', (liar) => {
  test('every one-field distortion of each kind of its messages does no harm', () => {
    const stage = new Stage({ liars: [liar] });
    const seen = new Set<string>();
    let sent = 0;
    stage.world.network.taps.add((from, _to, frame) => {
      const message = decodeMessage(frame, stage.world.crypto)!;
      const kind = message.type === 'statement' ? message.statement.kind : message.type;
      const name = `${kind} ${stage.view > 0}`;
      // A wrong greeting only gets the link ignored, and then no other distortion would be read.
      if (from.replica !== liar || kind === 'hello' || seen.has(name)) return [frame];
      seen.add(name);
      const distorted = distortions(frame, stage.host(liar));
      sent += distorted.length;
      // After the true one while founding, which needs every replica.
      return stage.view > 0 ? [...distorted, frame] : [frame, ...distorted];
    });
    play(stage, liar);
    expect(sent).toBeGreaterThan(1000);
  });

  test('distorted and stale messages in place of true ones do no harm', () => {
    for (let seed = 1; seed <= 10; seed++) {
      const stage = new Stage({ liars: [liar], seed });
      const { network, random } = stage.world;
      const earlier: Uint8Array[] = [];
      const anyOf = (frames: Uint8Array[]) => frames[Math.floor(random.between(0, frames.length))]!;
      network.taps.add((from, _to, frame) => {
        if (from.replica !== liar) return [frame];
        earlier.push(frame);
        if (stage.view === 0 || random.between(0, 1) > 0.2) return [frame];
        return [anyOf(earlier), anyOf(distortions(frame, stage.host(liar)))];
      });
      play(stage, liar);
    }
  });
});

// Many of these end the view, after which the rest would go unread. So each gets a cluster of its own.
test('no distortion of a proposal harms the follower that it reaches in a running view', () => {
  for (let index = 0, count = 1; index < count; index++) {
    const stage = Stage.open();
    const liar = stage.corrupt(0);
    const frames = distortions(encodeMessage({ type: 'prepare', ...liar.prepare([]) }), liar.host);
    count = frames.length;
    stage.world.network.inject(liar.host, stage.host(1), frames[index]!);
    expect(stage.write('second')).toBe('first second');
  }
});
