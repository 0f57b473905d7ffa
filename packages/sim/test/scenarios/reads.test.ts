// Reads that go round the log are never stale or false, and write nothing.
import { ResultKind, toCertificate } from '@xpaxos/core/internal';
import type { MessageOf } from '@xpaxos/core/internal';
import { expect, test } from 'vitest';
import { forgeRead } from '../../src/liars/lure.ts';
import { diary, READING } from './script/diary.ts';
import { batchAt, readThrough, TEXT } from './script/reads.ts';
import { Stage } from './script/stage.ts';

test('a follower that lags signs no read on its old state in a new view', () => {
  const stage = Stage.open({ liars: [1] });
  stage.drop({ from: 1, to: 2, type: 'entries' });
  // Another client's, or the reader would know of a later position.
  stage.write('second', stage.addClient());
  const liar = stage.takeOver(1);
  liar.suspect(1);
  stage.runUntil(() => stage.noted(2, 'started').at(-1)?.view === 2);
  const { state, runtime } = stage.host(2);
  const position = runtime!.appliedPosition;
  expect(position).toBeLessThan(state!.start!.position);
  expect(readThrough(stage, liar, 2, 'text', { position }, 'first')).toBe('first second');
});

test('a follower signs a read that keeps the rules, as the liars here put it', () => {
  const stage = Stage.open({ liars: [0] });
  expect(readThrough(stage, stage.takeOver(0), 1, 'text', {}, 'first')).toBe('first');
  expect(stage.referee.history.calls.at(-1)!.wentRoundLog).toBe(true);
  expect(stage.view).toBe(1);
});

test('a follower signs no read for the year 9999', () => {
  const stage = Stage.open({ liars: [0] });
  const year = readThrough(stage, stage.takeOver(0), 1, 'year', { time: Date.UTC(9999, 0) }, 9999);
  expect(year, 'the year that the reader is told').toBe(2030);
});

test('a batch of reads that is not from the primary is ignored', () => {
  const stage = Stage.open({ liars: [2] });
  for (const member of [0, 1]) stage.corrupt(2).tell([member], batchAt(stage, member));
  stage.wait(1);
  expect(stage.sent({ type: 'read-result' })).toEqual([]);
});

test('a follower runs no query for a key that is not in the cluster file', () => {
  const callers: unknown[] = [];
  const text = (_state, _argument, { caller }) => void callers.push(caller?.id);
  const stage = Stage.open({ liars: [0], machine: { ...diary, queries: { text } } });
  const liar = stage.corrupt(0);
  for (const key of ['f'.repeat(64), stage.client.publicKey]) liar.tell([1], batchAt(stage, 1, key));
  stage.wait(1);
  expect(callers, 'the callers that the machine saw').toEqual(['k0']);
});

test.each<[string, (batch: MessageOf<'reads'>) => object]>([
  ['of another view', ({ view }) => ({ view: view + 3 })],
  ['beyond its log', ({ position }) => ({ position: position + 1 })],
  ['stamped before its last entry', () => ({ time: 0 })],
  ['heavier than a window', ({ requests }) => ({ requests: Array(200).fill(requests[0]) })],
])('a follower signs no batch %s', (_, change) => {
  const stage = Stage.open({ liars: [0], windowBytes: 32 * 1024, maxOperationBytes: 1024 });
  const batch = batchAt(stage, 1);
  stage.corrupt(0).tell([1], { ...batch, ...change(batch) });
  stage.wait(0.2);
  stage.write('second');
  stage.wait(0.2);
  expect(stage.sent({ type: 'read-result' })).toEqual([]);
});

test('a primary that was paused through the next view never gives the old value', () => {
  const stage = Stage.open();
  const reader = stage.addClient();
  stage.wait(1);
  const { process } = stage.host(0).running!;
  const hears = [1, 2].map((from) => stage.hold({ from, to: reader }));
  // An entry of its own that cannot be certified would hold the read up.
  stage.drop({ from: stage.client, to: 0 });
  process.pause();
  stage.isolate(0);
  stage.write('second');
  process.resume();
  const call = stage.submit(READING, reader.core);
  stage.next({ from: 0, type: 'reads' });
  stage.wait(1);
  for (const hear of hears) hear();
  expect(stage.finish(call)).toBe('first second');
});

test('the reply to an earlier read does not pass for the same query made again', () => {
  const stage = Stage.open({ liars: [0] });
  // Not through the history, whose tags would make the two queries differ.
  const ask = () => {
    let text: unknown;
    stage.client.core.calls.submit('text', TEXT, Infinity, (value) => (text = value), expect.unreachable);
    stage.runUntil(() => text !== undefined);
    return text;
  };
  expect(ask()).toBe('first');
  const earlier = stage.sent({ type: 'reply' }).at(-1)!;
  stage.write('second', stage.addClient());
  stage.rewrite({ from: 0, to: stage.client, type: 'reply' }, (reply) => [
    earlier,
    { ...earlier, bundle: reply.bundle },
    reply,
  ]);
  expect(ask(), 'the second answer').toBe('first second');
});

test('a client refuses a read that only the primary signed', () => {
  const stage = Stage.open({ liars: [0] });
  const liar = stage.corrupt(0);
  const call = stage.submit(READING);
  const { request } = stage.next({ type: 'read' });
  const { reply, digest } = forgeRead(
    stage.world.crypto,
    diary,
    request,
    [ResultKind.returned, 'fraud'],
    liar.tip.head,
  );
  const own = liar.sign('READ', 1, liar.tip, digest);
  for (const statements of [[own], [own, own]])
    stage.send(liar.host, [stage.client], { ...reply, receipt: toCertificate(statements) });
  expect(stage.finish(call)).toBe('first');
});

test('reads write nothing to any disk', () => {
  for (const replicas of [1, 3, 5, 7]) {
    const stage = Stage.open({ replicas });
    const writes: string[] = [];
    for (const { disk } of stage.replicas) disk.onWrite = (call) => writes.push(call);
    // A new client needs no session for them either.
    const cores = [stage.client.core, stage.addClient().core, stage.host(replicas - 1).runtime!.client];
    for (const core of [...cores, ...cores]) expect(stage.finish(stage.submit(READING, core))).toBe('first');
    stage.wait(2);
    expect(writes, 'the writes').toEqual([]);
  }
});
