// One replica of the demo, in a process of its own, that misbehaves when its parent says so.
import { randomInt } from 'node:crypto';
import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import { counter } from '@xpaxos/examples';
import { webSocketTransport } from '@xpaxos/transport-ws';
import { openReplica } from '../open.ts';
import { partitionable } from './partition.ts';

/** A line of its standard input. */
export type Order = 'partition' | 'mend' | 'corrupt';

const [cluster, key, data] = process.argv.slice(2) as [string, string, string];

// Ctrl-C reaches the whole process group, and the parent ends its replicas itself.
for (const signal of ['SIGINT', 'SIGHUP']) process.on(signal, () => undefined);

let error = 0;
const add: typeof counter.commands.add = (state, amount) => counter.commands.add(state, amount) + error;
const { transport, setCut } = partitionable(webSocketTransport());

const orders = createInterface(process.stdin);
orders.on('line', (order: Order) => {
  // Two liars that agreed on one wrong answer would be a majority.
  if (order === 'corrupt') error = randomInt(1, 2 ** 40);
  else setCut(order === 'partition');
});

// The parent was killed, and cannot remove the cluster's folder.
orders.on('close', () => {
  try {
    rmSync(dirname(cluster), { recursive: true, force: true, maxRetries: 3 });
  } finally {
    process.exit();
  }
});

const replica = await openReplica({
  cluster,
  key,
  data,
  transport,
  machine: { ...counter, commands: { add } },
});
console.error(`${replica.id} is serving.`);
const reason = await replica.closed;
console.error(`${replica.id} has stopped. ${reason?.message ?? ''}`);
process.exit(1);
