// Heavy reads end no view and starve nobody.
import { encodeOperation, makeRead, OperationKind } from '@xpaxos/core/internal';
import { expect, test } from 'vitest';
import { KIB } from './script/checkpoints.ts';
import { READING } from './script/diary.ts';
import { LogStage } from './script/log.ts';
import { Stage } from './script/stage.ts';

const SMALL_WINDOW = { windowBytes: 32 * KIB, maxOperationBytes: 16 * KIB };

test("a primary cannot starve a reader by spending its key's share of every batch", () => {
  const stage = Stage.open({ liars: [0], ...SMALL_WINDOW });
  stage.write('x'.repeat(10 * KIB));
  const large = Array(4).fill(encodeOperation(OperationKind.query, 'text', undefined));
  const { network, delta } = stage.world;
  network.latency = () => delta / 100;
  stage.rewrite({ type: 'read' }, (read) => [
    { type: 'read', request: makeRead(stage.client.publicKey, large, stage.world.crypto) },
    read,
  ]);
  expect(stage.query('year')).toBe(2030);
  expect(stage.sent({ type: 'read' }).length).toBeGreaterThan(1);
});

test('reads that are slow, and slower on the follower, end no view', () => {
  const stage = new LogStage();
  for (let count = 0; count < 100; count++) stage.append();
  stage.wait(2);
  const { view, world } = stage;
  [0.2, 0.3].forEach((deltas, member) => (stage.host(member).disk.latency = () => deltas * world.delta));
  stage.drop({ from: stage.addClient(), type: 'request' });
  const reader = stage.clients.at(-1)!;
  for (let index = 1; index <= 70; index++)
    stage.submit({ kind: 'query', name: 'proof', argument: index }, reader.core);
  // The primary has just finished them, and the follower needs 5Δ more.
  stage.wait(15);
  expect(stage.sent({ type: 'read-result' })).toEqual([]);
  stage.append();
  expect(stage.view).toBe(view);
});

test('queries with large results are not asked twice, once their size is known', () => {
  const stage = Stage.open();
  stage.write('x'.repeat(100 * KIB));
  const askedFor = (queries: number) => {
    const before = stage.sent({ type: 'read' }).length;
    const calls = Array.from({ length: queries }, () => stage.submit(READING, stage.client.core));
    stage.finish(calls.at(-1)!);
    const reads = stage.sent({ type: 'read' }).slice(before);
    return reads.reduce((sum, { request }) => sum + request.contents.count, 0);
  };
  askedFor(12);
  expect(askedFor(60)).toBe(60);
});

test('the reads that are open at once fit one window', () => {
  const stage = Stage.open(SMALL_WINDOW);
  stage.drop({ type: 'read-result' });
  for (let count = 0; count < 4; count++) {
    stage.submit({ ...READING, argument: 'x'.repeat(12 * KIB) }, stage.addClient().core);
    stage.wait(0.3);
  }
  const weights = stage
    .sent({ type: 'reads' })
    .flatMap(({ requests }) => requests.map(({ weight }) => weight));
  expect(weights.length, 'the reads under way').toBe(2);
});

test('a key with too much in flight is refused at once, and its calls say so', () => {
  const stage = Stage.open(SMALL_WINDOW);
  const clients = Array.from({ length: 8 }, () => stage.addClient(stage.client.signer));
  for (const client of clients) stage.write('hello', client);
  stage.host(0).disk.hang();
  const paste = { kind: 'command', name: 'paste', argument: 'x'.repeat(14 * KIB) } as const;
  const calls = clients.flatMap(({ core }) =>
    Array.from({ length: 4 }, () => stage.submit(paste, core, undefined, stage.world.delta)),
  );
  stage.wait(0.2);
  expect(stage.sent({ type: 'busy' }).length).toBeGreaterThan(0);
  stage.wait(1);
  const told = calls.filter(({ error }) => error!.message.includes('too many bytes in flight'));
  const failures = new Set(told.map(({ error }) => `${error!.code} ${error!.outcome}`));
  expect([...failures].sort()).toEqual(['OVERLOADED not-applied', 'TIMEOUT unknown']);
});
