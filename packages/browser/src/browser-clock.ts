import type { Clock } from '@xpaxos/core';

// A browser fires a longer timer at once.
const LONGEST_TIMER_MS = 2 ** 31 - 1;

const deferred: (() => void)[] = [];
let channel: InstanceType<typeof MessageChannel> | undefined;

function runNext(): void {
  const callback = deferred.shift()!;
  // Outside a page, a port with a listener keeps the process alive.
  if (deferred.length === 0) channel!.port1.removeEventListener('message', runNext);
  callback();
}

export const browserClock: Clock = {
  now: () => Date.now(),
  monotonic: () => performance.now(),
  after(ms, callback) {
    const timer = setTimeout(callback, Math.min(ms, LONGEST_TIMER_MS));
    return () => clearTimeout(timer);
  },
  // A message and not a timer, which a background tab would hold back for a second or more.
  defer(callback) {
    channel ??= new MessageChannel();
    if (deferred.push(callback) === 1) {
      channel.port1.addEventListener('message', runNext);
      channel.port1.start();
    }
    channel.port2.postMessage(undefined);
  },
};
