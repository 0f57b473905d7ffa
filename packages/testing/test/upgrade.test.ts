import { expect, test, vi } from 'vitest';
import { defineMachine } from 'xpaxos';
import { memoryCluster } from 'xpaxos/testing';
import { pack, unpack } from '@xpaxos/core/internal';
import { clientFor, eventually, overriding, replicaFor } from './support.ts';

const v1 = defineMachine({
  name: 'till',
  initial: () => ({ euros: 0 }),
  commands: { add: (state, euros: number) => (state.euros += euros), index: (_, __, { index }) => index },
  queries: { total: (state) => state.euros },
});

const v2Alone = defineMachine({
  name: 'till',
  version: 2,
  initial: () => ({ cents: 0 }),
  commands: { add: (state, euros: number) => (state.cents += 100 * euros), index: v1.commands.index },
  queries: { total: (state) => state.cents },
});

const v2 = { ...v2Alone, previous: v1, migrate: ({ euros }) => ({ cents: 100 * euros }) };

/** Keeps its number in a closure, which plain state could not hold. */
const box = (value: number) => ({ get: () => value, set: (next: number) => (value = next) });

const streamed = (version, previous, migrate) =>
  defineMachine({
    name: 'till',
    version,
    previous,
    migrate,
    initial: () => box(0),
    commands: { add: (state, amount: number) => state.set(state.get() + amount) },
    queries: { total: (state) => state.get() },
    async *snapshot(state) {
      yield new TextEncoder().encode(String(state.get()));
    },
    async restore(chunks) {
      let text = '';
      for await (const chunk of chunks) text += new TextDecoder().decode(chunk);
      return box(Number(text));
    },
  });

const mismatch = (message: RegExp) => ({ code: 'MACHINE_MISMATCH', message: expect.stringMatching(message) });

async function running(...machines) {
  const cluster = memoryCluster({ replicas: machines.length, deltaMs: 200 });
  const logged: string[] = [];
  const log = (line: string) => void logged.push(line);
  const replicas = new Map();
  const restart = async (id, machine) => {
    await replicas.get(id)?.close();
    const logger = { info: () => undefined, warn: log, error: log };
    replicas.set(id, await replicaFor({ ...cluster.replica(id), machine, logger }));
    return replicas.get(id);
  };
  const roll = async (machine) => {
    for (const id of cluster.ids) await (await restart(id, machine)).ready();
  };
  await Promise.all(cluster.ids.map((id, index) => restart(id, machines[index])));
  const admin = await clientFor(cluster.client('admin'));
  const allShow = (machine) =>
    eventually(async () => {
      const status = await admin.status();
      expect(status.replicas).toMatchObject(cluster.ids.map(() => ({ machine })));
      expect(status.faults).toEqual([]);
      expect(logged.join()).not.toContain('diverged');
    });
  return { cluster, replicas, logged, restart, roll, admin, allShow };
}

test('an upgrade under load switches once, and keeps sessions, ids and indexes', async () => {
  const { cluster, restart, roll, admin, allShow } = await running(v1, v1, v1);
  const client = await clientFor({ ...cluster.client(), machine: v2 });
  const old = await clientFor({ ...cluster.client(), machine: v1 });
  expect(await old.commands.add(1, { id: 'once' })).toBe(1);
  const totals = [1];
  let isLoaded = true;
  const load = (async () => {
    while (isLoaded) totals.push(await client.commands.add(1));
  })();

  await (await restart('r0', v2)).ready();
  await expect(admin.upgrade()).rejects.toMatchObject(mismatch(/r1 holds only version 1; r2 holds/));
  await roll(v2);
  await expect(client.upgrade()).rejects.toMatchObject({ code: 'UNAUTHORIZED' });
  await expect(admin.upgrade({ to: 3 })).rejects.toMatchObject(mismatch(/version 3/));
  await allShow({ version: 1, holds: [1, 2], needs: [1] });
  const index = await old.commands.index();
  expect(await admin.upgrade()).toEqual({ from: 1, to: 2 });
  await allShow({ version: 2, needs: [2] });
  await expect(old.commands.add(1)).rejects.toMatchObject({
    ...mismatch(/version 2/),
    outcome: 'not-applied',
  });
  isLoaded = false;
  await load;
  totals.push(await client.commands.add(1));

  const switched = totals.findIndex((total, at) => total !== at + 1);
  expect(switched).toBeGreaterThan(1);
  expect(totals).toEqual(totals.map((_, at) => (at < switched ? 1 : 100) * (at + 1)));
  expect(await client.commands.add(1, { id: 'once' })).toBe(1);
  expect(await client.commands.index()).toBeGreaterThan(index);
  expect(await admin.upgrade()).toEqual({ from: 2, to: 2 });
  await expect(admin.upgrade({ to: 1 })).rejects.toMatchObject(mismatch(/cannot go back/));
});

test('previous may go once no replica needs it, and not before', async () => {
  const { cluster, replicas, restart, roll, admin, allShow } = await running(v1, v1, v1);
  await admin.commands.add(3);
  await roll(v2);
  await expect(restart('r2', v2Alone)).rejects.toMatchObject(mismatch(/needs version 1.*"previous"/));
  await restart('r2', v2);
  const watch = admin.watch('total');
  expect((await watch.next()).value).toBe(3);
  await admin.upgrade();
  expect((await watch.next()).value).toBe(300);
  await allShow({ needs: [2] });

  await expect(restart('r2', v1)).rejects.toMatchObject(mismatch(/needs version 2.*newer code/));
  await restart('r2', v2Alone);
  await roll(v2Alone);
  await replicas.get('r0').close();
  cluster.wipe('r0');
  const wiped = await restart('r0', v2Alone);
  await wiped.ready();
  expect(await wiped.queries.total(undefined, { consistency: 'local' })).toBe(300);
  await allShow({ version: 2, holds: [2] });
});

test('a replica that was away with the old code stops, and rejoins with the new', async () => {
  const { replicas, restart, admin, allShow } = await running(v2, v2, v1);
  expect(await admin.commands.add(3)).toBe(3);
  await replicas.get('r2').close();
  await admin.upgrade();
  expect(await (await restart('r2', v1)).closed).toMatchObject(mismatch(/needs version 2/));
  expect(await admin.commands.add(1)).toBe(400);
  await restart('r2', v2);
  await allShow({ version: 2 });
});

test('a failed migration changes nothing, and can be fixed', async () => {
  const { roll, admin, allShow, logged } = await running(v1, v1, v1);
  await admin.commands.add(3);
  const failures = {
    'no good': (state) => {
      state.euros = 0;
      throw new Error('no good');
    },
    'state.cents': (state) => ({ euros: state.euros++, cents: () => 1 }),
    'is a number': (state) => ++state.euros,
    'a promise': () => Promise.resolve({ cents: 0 }),
  };
  for (const [cause, migrate] of Object.entries(failures)) {
    await roll({ ...v2, migrate });
    await expect(admin.upgrade()).rejects.toMatchObject({ code: 'MACHINE_FAILED', outcome: 'not-applied' });
    await allShow({ version: 1, needs: [1] });
    expect(logged.filter((line) => line.includes(cause)).length).toBeGreaterThanOrEqual(2);
    expect(await admin.queries.total()).toBe(3);
  }
  await roll(v2);
  await admin.upgrade();
  expect(await admin.queries.total()).toBe(300);
  await allShow({ version: 2 });
});

test('versions chain, between plain state and own storage', async () => {
  const v3 = { ...v2Alone, version: 3, previous: v2, migrate: (state) => void (state.cents += 1) };
  const v4 = streamed(4, v3, ({ cents }) => box(cents));
  const v5 = streamed(5, v4, (state) => void state.set(2 * state.get()));
  const v7 = { ...v2Alone, version: 7, previous: v5, migrate: (state) => ({ cents: -state.get() }) };
  const { roll, admin, allShow } = await running(v1);
  await admin.commands.add(3);
  await roll(v7);
  for (const [to, total] of [
    [3, 301],
    [4, 301],
    [5, 602],
    [7, -602],
  ]) {
    await admin.upgrade({ to });
    await allShow({ version: to, needs: [to] });
    await roll(v7);
    expect(await admin.queries.total()).toBe(total);
  }
});

test('replicas with no version in common say so', async () => {
  const { logged } = await running(v1, v1, v2Alone);
  await eventually(() => expect(logged.join()).toContain('r2 runs "till" version 2, not "till" version 1'));
});

test('a replica or a client of another wire version says so', async () => {
  const cluster = memoryCluster();
  const shift = (frame, by) => {
    const [version, message] = unpack(frame);
    return pack([version + by, message]);
  };
  /** Each end sees the other's frames as those of a later release. */
  const ofOtherRelease = ({ transport, ...options }) => {
    const start = (setup, events) => {
      const received = (link, frame) => events.received(link, shift(frame, 1));
      return transport.start(setup, overriding(events, { received }));
    };
    return { ...options, transport: overriding(transport, { start }) };
  };
  const warn = vi.fn();
  const logger = { info: vi.fn(), warn, error: vi.fn() };
  await replicaFor({ ...ofOtherRelease(cluster.replica('r0')), machine: v1, logger });
  await replicaFor({ ...cluster.replica('r1'), machine: v1 });
  const client = await clientFor(ofOtherRelease(cluster.client()));
  await expect(client.commands.add(1)).rejects.toMatchObject({ code: 'UNSUPPORTED_VERSION' });
  await (await clientFor(cluster.client('admin'))).status({ timeoutMs: 100 });
  for (const sender of ['r1', 'admin']) {
    await eventually(() => expect(warn.mock.calls.join()).toContain(`${sender} speaks wire version 2`));
  }
});

test.each([
  [{ previous: { ...v1, name: 'other' } }, /also named/],
  [{ previous: null }, /also named/],
  [{ version: 1 }, /higher/],
  [{ migrate: async () => ({}) }, /finishes at once/],
  [{ previous: { ...v1, commands: 3 } }, /"commands"/],
  [{ previous: streamed(1), migrate: undefined }, /"migrate" is needed/],
])('a bad definition is refused: %#', (changes, message) => {
  expect(() => defineMachine({ ...v2, ...changes })).toThrow(message);
});
