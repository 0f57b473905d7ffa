// The run in Figure 11 of the XFT paper (Liu et al., OSDI 2016, appendix A). Its replicas s0, s1 and s2 are
// r0, r1 and r2, its requests are the words w0 to w3, and its views i, i+1 and i+2 are views 1, 3 and 5.
import { expect, test } from 'vitest';
import { Stage } from './script/stage.ts';

function playFigure() {
  const stage = new Stage({ liars: [0] });
  const { network } = stage.world;
  const [first, second] = [stage.client, stage.addClient()];
  stage.write('w0');
  stage.wait(1);
  const { start, certificate } = stage.host(0).state!;

  // The follower commits and applies w1 and w2, but a network fault keeps its votes from the primary.
  stage.muffle(1);
  for (const word of ['w1', 'w2']) {
    stage.begin(word);
    stage.wait(0.2);
  }
  expect(stage.referee.order.steps).toHaveLength(3);
  stage.isolate(1);
  // Their client is away too, so that only the view change can bring them back.
  for (const host of stage.replicas) network.cut(first, host);

  // r0 and r2 go on, and commit w3.
  const afterFirstChange = stage.write('w3', second);
  expect(stage.view).toBe(3);
  stage.wait(1);

  // The network heals. Then r0 turns faulty, and reports nothing but w0 to the view of r1 and r2.
  stage.reconnect(1);
  stage.takeOver(0).reports({ start, certificate, tail: [] }).suspect(3, 4);
  const afterSecondChange = stage.write('w4', second);
  expect(stage.view).toBe(5);
  stage.heal();
  stage.settle();
  return { stage, afterFirstChange, afterSecondChange };
}

test('what the cut-off follower applied keeps its place, where the first half of the figure reorders it', () => {
  const { afterFirstChange, afterSecondChange } = playFigure();
  expect(afterFirstChange).toBe('w0 w1 w2 w3');
  expect(afterSecondChange).toBe('w0 w1 w2 w3 w4');
});

test('the replica that reports only the first request is exposed, as in the second half of the figure', () => {
  const { stage } = playFigure();
  for (const { state } of stage.benign) {
    expect(state!.docket.evidence).toMatchObject([
      { type: 'omission', signed: { signer: 0, view: 5 }, certificate: { view: 3 } },
    ]);
  }
});
