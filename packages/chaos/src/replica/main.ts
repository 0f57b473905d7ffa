// A replica wired as `openReplica` wires it, but with a clock that can be skewed and the means to lie.
import { MachineHandle, messageOf, startReplica, type Logger } from '@xpaxos/core';
import { XPAXOS, type ReplicaRuntime } from '@xpaxos/core/internal';
import { wire } from '@xpaxos/node/open';
import { tapped } from '@xpaxos/node/tap';
import { fileStorage } from '@xpaxos/storage-fs';
import { chainsMachine, type ChainsMachine } from '../load/machine.ts';
import { SETTINGS } from '../settings.ts';
import { Liar } from './liar.ts';
import { REMOVED, type Finding, type News, type Order, type Setup } from './orders.ts';

const EXAMINATION = { timeoutMs: 2000 };
const PULSE_MS = 100;

const { cluster, key, data } = JSON.parse(process.argv[2]!) as Setup;
let skewMs = 0;

function report(news: News): void {
  process.send!(news);
}

function log(message: string): void {
  console.log(new Date().toISOString(), message);
  if (message.startsWith('Fetching the checkpoint')) report({ type: 'count', what: 'checkpoint transfers' });
  if (message.includes('The log is set aside')) report({ type: 'count', what: 'logs set aside' });
}

const logger: Logger = { info: log, warn: log, error: log };
const wiring = wire({ cluster, key, logger });
let runtime: ReplicaRuntime;
const liar = new Liar(
  wiring,
  () => runtime.client.options.verifier,
  (lie) => report({ type: 'count', what: `lies told: ${lie}` }),
);
log('The process has started.');

const replica = await startReplica(
  {
    ...wiring,
    clock: { ...wiring.clock, now: () => wiring.clock.now() + skewMs },
    transport: tapped(wiring.transport, { sending: (frame, link) => liar.frames(frame, link.replica) }),
    machine: chainsMachine((found) => liar.result(found)),
    storage: fileStorage(data),
  },
  MachineHandle<ChainsMachine>,
  { ...XPAXOS, replica: (options) => (runtime = XPAXOS.replica(options)) },
);

async function examine(): Promise<Finding> {
  try {
    await replica.ready(EXAMINATION);
    const chains = await replica.queries.all(undefined, { ...EXAMINATION, consistency: 'local' });
    return { chains, status: await replica.status(EXAMINATION) };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}

process.on('message', (order: Order) => {
  if (order.type === 'skew') skewMs = order.ms;
  else if (order.type === 'lie') liar.tell(order.lie, order.seed);
  else void examine().then((finding) => report({ type: 'finding', finding }));
});
replica.on('view', (event) => report({ type: 'view', event }));
replica.on('fault', (fault) => report({ type: 'fault', fault }));
report({ type: 'listening' });

// A starved replica is a fault outside the schedule, which whoever reads of a violation needs to know.
let pulseAt = performance.now();
setInterval(() => {
  const lateMs = Math.round(performance.now() - pulseAt - PULSE_MS);
  if (lateMs > SETTINGS.deltaMs) log(`The process stood still for ${lateMs} ms.`);
  pulseAt = performance.now();
}, PULSE_MS);

const reason = await replica.closed;
log(`The replica has stopped: ${reason?.code ?? ''} ${reason?.stack ?? ''}`);
process.exit(reason?.code === 'REMOVED' ? REMOVED : 1);
