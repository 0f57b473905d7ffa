// One replica of the demo, in a process of its own, that misbehaves when its parent says so.
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { rmdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { counter } from '@xpaxos/examples';
import { webSocketTransport } from '@xpaxos/transport-ws';
import { openReplica } from '../open.ts';
import type { Opening, Order } from './orders.ts';
import { partitionable } from './partition.ts';

// Ctrl-C reaches the whole process group, and the parent ends its replicas itself.
for (const signal of ['SIGINT', 'SIGHUP']) process.on(signal, () => undefined);

const opening = once(process, 'message') as Promise<[Opening]>;
const [options] = await opening;

// The parent was killed. The last replica to leave takes the empty folder along.
process.on('disconnect', () => {
  try {
    rmSync(options.data, { recursive: true, force: true, maxRetries: 3 });
    rmdirSync(dirname(options.data));
  } finally {
    process.exit();
  }
});

let error = 0;
const add: typeof counter.commands.add = (state, amount) => counter.commands.add(state, amount) + error;
const { transport, setCut } = partitionable(webSocketTransport({}));

process.on('message', (order: Order) => {
  // Two liars that agreed on one wrong answer would be a majority.
  if (order === 'corrupt') error = randomInt(1, 2 ** 40);
  else setCut(order === 'partition');
});

const replica = await openReplica({ ...options, transport, machine: { ...counter, commands: { add } } });
process.send!('listening');
const reason = await replica.closed;
console.error(`${replica.id} has stopped. ${reason?.message ?? ''}`);
process.exit(1);
