// XPAXOS_FLOOD_MS sets how long each way of flooding lasts.
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { allCaughtUp, fixture, memoryMiB, runningCluster } from './support.ts';

const MS_PER_WAY = Number(process.env.XPAXOS_FLOOD_MS ?? 1000);
const STRANGERS = 1000;

/** Each comes back as soon as it is thrown out. */
function crowd(address) {
  const [host, port] = address.split(':');
  const sockets = new Set();
  let isOver = false;
  const join = () => {
    const socket = connect(Number(port), host).resume();
    sockets.add(
      socket.on('error', () => undefined).on('close', () => sockets.delete(socket) && !isOver && join()),
    );
  };
  for (let count = 0; count < STRANGERS; count++) join();
  onTestFinished(() => {
    isOver = true;
    for (const socket of sockets) socket.destroy();
  });
}

test(
  'a flooding client and a thousand strangers fail no call of another, change no view and exhaust no memory',
  { timeout: 60_000 + 10 * MS_PER_WAY },
  async () => {
    const { cluster, client } = await runningCluster(3, fixture('register.js'));
    const { view, primary } = await allCaughtUp(client);
    crowd(JSON.parse(readFileSync(cluster.file, 'utf8')).replicas.find(({ id }) => id === primary).address);
    const { cluster: file, key } = cluster.as('admin');
    const flooder = cluster.node('--import', 'tsx', fixture('flooder.ts'), file, key, String(MS_PER_WAY));
    const ways = {};
    for (let value = 0; flooder.running; value++) {
      const began = performance.now();
      await client.commands.set(value);
      expect(await client.queries.get()).toBe(value);
      const way = (ways[flooder.output.stdout.trim().split('\n').at(-1)] ??= { pairs: 0, slowestMs: 0 });
      way.pairs++;
      way.slowestMs = Math.max(way.slowestMs, Math.round(performance.now() - began));
      way.peakMiB = Math.round(Math.max(...cluster.ids.map((id) => memoryMiB(cluster, id))));
    }
    if (process.env.XPAXOS_FLOOD_MS) console.table(ways);
    expect(await flooder.exited).toMatchObject({ code: 0, stdout: expect.stringContaining('garbage') });
    expect(await allCaughtUp(client)).toMatchObject({ view, faults: [] });
    for (const id of cluster.ids) expect(memoryMiB(cluster, id)).toBeLessThan(500);
  },
);
