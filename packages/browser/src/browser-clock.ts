import { systemClock } from '@xpaxos/core';

const deferred: (() => void)[] = [];
let channel: InstanceType<typeof MessageChannel> | undefined;

function runNext(): void {
  const callback = deferred.shift()!;
  // Outside a page, a port with a listener keeps the process alive.
  if (deferred.length === 0) channel!.port1.removeEventListener('message', runNext);
  callback();
}

// A message and not a timer, which a background tab would hold back for a second or more.
export const browserClock = systemClock((callback) => {
  channel ??= new MessageChannel();
  if (deferred.push(callback) === 1) {
    channel.port1.addEventListener('message', runNext);
    channel.port1.start();
  }
  channel.port2.postMessage(undefined);
});
