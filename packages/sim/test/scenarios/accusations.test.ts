// A liar cannot turn a benign replica's own signatures against it.
import { toCertificate, type Evidence } from '@xpaxos/core/internal';
import { expect, test } from 'vitest';
import type { Liar } from './script/liar.ts';
import { Stage } from './script/stage.ts';

function expectNobodyBelieves(stage: Stage, liar: Liar, evidence: Evidence) {
  liar.tell('everyone', { type: 'faults', evidence: [evidence], pardons: [] });
  stage.wait(2);
  expect([...stage.referee.accusations]).toEqual([]);
}

test('an old report is not held against a newer certificate', () => {
  const stage = Stage.open();
  const liar = stage.takeOver(1);
  // When the cluster was founded, r0 truthfully reported an empty log.
  const signed = stage.sent({ from: 0, type: 'report' })[0]!.report.header;
  expectNobodyBelieves(stage, liar, { type: 'omission', signed, certificate: liar.story.certificate! });
});

test('a hidden certificate is not held against a report from after its entry was rightly dropped', () => {
  const stage = Stage.open({ liars: [1] });
  const { network } = stage.world;
  // Cut off with its client, r0 prepares three entries. View 2 starts without them, and r0 adopts that.
  stage.isolate(0);
  for (const replica of [1, 2]) network.cut(stage.client, stage.host(replica));
  const prepares = ['a', 'b', 'c'].map((word) => {
    stage.begin(word);
    return stage.next({ from: 0, type: 'prepare' }).prepare;
  });
  stage.runUntil(() => stage.view === 2);
  stage.reconnect(0);
  stage.runUntil(() => stage.host(0).state!.startView === 2);

  // Now r1 turns, votes for the last of those entries, and gets r0 to report again.
  const liar = stage.takeOver(1);
  const certificate = toCertificate([prepares[2]!, liar.sign('COMMIT', 1, prepares[2]!)]);
  liar.suspect(2);
  const signed = stage.next({ from: 0, type: 'report' }, ({ report }) => report.header.view > 2).report
    .header;
  expect(signed.position).toBeLessThan(certificate.position);
  expectNobodyBelieves(stage, liar, { type: 'omission', signed, certificate });
});

test('a member that restarts during a view change confirms no second log for that view', () => {
  const stage = Stage.open({ liars: [1] });
  // r0 is cut off with one entry that nobody else has, so r2 confirms a log without it.
  stage.isolate(0);
  const call = stage.begin('second');
  stage.rewrite({ from: 1, to: 2 }, (message) =>
    ['statement', 'start'].includes(message.type) ? [] : [message],
  );
  const { statement: signed } = stage.next({ from: 2, type: 'statement' });
  const story = stage.sent({ from: 1, type: 'report' }).at(-1)!.report;
  stage.powerOff(2);
  stage.wait(0.5);
  expect(stage.host(1).state!.startView).toBe(signed.view);

  // r2 is back before it learned that the view had started. r1 plays the view change again, with r0 there.
  stage.reconnect(0);
  stage.powerOn(2);
  const liar = stage.takeOver(1).reports(story);
  stage.wait(3);
  const { statement: other } = stage.sent({ from: 2, to: 1, type: 'statement' }).at(-1)!;
  expectNobodyBelieves(stage, liar, { type: 'equivocation', signed, other });
  expect(stage.finish(call)).toBe('first second');
  stage.settle();
});
