import { expect, test } from 'vitest';
import { Outbox } from '../src/runtime/outbox.ts';

function congested() {
  const link = {
    peer: '',
    replica: 0,
    bufferedBytes: Infinity,
    sent: [] as number[],
    isClosed: false,
    send: (frame: Uint8Array) => void link.sent.push(frame[0]!),
    close: () => void (link.isClosed = true),
  };
  return { link, outbox: new Outbox(link, 100) };
}

test('the latest announcement and then the latest report overtake all else', () => {
  const { link, outbox } = congested();
  outbox.send(Uint8Array.of(1));
  outbox.sendFirst('report', Uint8Array.of(2));
  outbox.sendFirst('view', Uint8Array.of(3));
  outbox.sendFirst('report', Uint8Array.of(4));
  outbox.sendFirst('view', Uint8Array.of(5));
  link.bufferedBytes = 0;
  outbox.drain();
  expect(link.sent).toEqual([5, 4, 1]);
});

test('a peer that stops reading loses its link, and the queue stays bounded', () => {
  const { link, outbox } = congested();
  outbox.send(new Uint8Array(60));
  expect(link.isClosed).toBe(false);
  outbox.send(new Uint8Array(60));
  expect([link.isClosed, outbox.queuedBytes]).toEqual([true, 60]);
});
