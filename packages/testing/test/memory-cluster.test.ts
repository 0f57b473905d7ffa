import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { counter } from '@xpaxos/examples';
import { expect, test } from 'vitest';
import { memoryCluster } from 'xpaxos/testing';
import { allCaughtUp, clientFor, replicaFor } from './support.ts';

const open = (c, id) => replicaFor({ ...c.replica(id), machine: counter });
const openAll = (c) => Promise.all(c.ids.map((id) => open(c, id)));
const failure = (code, text = '') =>
  expect.objectContaining({ code, message: expect.stringContaining(text) });

test('the state survives closing and opening every replica', async () => {
  const c = memoryCluster();
  const replicas = await openAll(c);
  const client = await clientFor(c.client());
  expect(await client.commands.add(5)).toBe(5);
  await Promise.all(replicas.map((replica) => replica.close()));
  await openAll(c);
  expect(await client.commands.add(1)).toBe(6);
});

test('data that is in use is neither opened again nor wiped; once closed it can be either', async () => {
  const c = memoryCluster({ replicas: 1 });
  const options = { ...c.replica('r0'), machine: counter };
  const first = await replicaFor(options);
  await expect(open(c, 'r0')).rejects.toEqual(failure('DATA_DIR_LOCKED', 'memory:r0'));
  expect(() => c.wipe('r0')).toThrow(failure('DATA_DIR_LOCKED'));
  expect(await first.commands.add(2)).toBe(2);
  await first.close();
  const second = await replicaFor(options);
  expect(await second.queries.value()).toBe(2);
  await second.close();
  c.wipe('r0');
  expect(await (await open(c, 'r0')).queries.value()).toBe(0);
});

test('the others go on without a primary that is cut off, and it catches up once mended', async () => {
  const c = memoryCluster({ deltaMs: 50 });
  await openAll(c);
  const client = await clientFor(c.client());
  const { primary } = await allCaughtUp(client);
  c.cut(primary);
  expect(await client.commands.add(1)).toBe(1);
  const { replicas } = await client.status();
  expect(replicas.find(({ id }) => id === primary)).toMatchObject({
    role: 'unreachable',
    problem: expect.stringContaining('are cut'),
  });
  c.cut(c.ids.find((id) => id !== primary));
  await expect(client.queries.value(undefined, { timeoutMs: 200 })).rejects.toEqual(failure('TIMEOUT'));
  c.mend(primary);
  expect(await client.commands.add(1)).toBe(2);
});

test('another cluster, and a key that only its own file lists, are turned away', async () => {
  const [c, other] = [memoryCluster({ replicas: 1 }), memoryCluster({ replicas: 1 })];
  await open(c, 'r0');
  const callAs = async (cluster) => {
    const client = await clientFor({ ...other.client(), cluster, transport: c.client().transport });
    return client.commands.add(1, { timeoutMs: 1000 });
  };
  await expect(callAs(other.cluster)).rejects.toEqual(failure('WRONG_CLUSTER'));
  await expect(callAs({ ...c.cluster, clients: other.cluster.clients })).rejects.toEqual(
    failure('UNAUTHORIZED'),
  );
});

test('a replica cannot run twice on one network, nor a transport serve two handles', async () => {
  const [c, other] = [memoryCluster({ replicas: 1 }), memoryCluster({ replicas: 1 })];
  await open(c, 'r0');
  const twin = { ...c.replica('r0'), storage: other.replica('r0').storage, machine: counter };
  await expect(replicaFor(twin)).rejects.toEqual(failure('ADDRESS_UNAVAILABLE'));
  const options = c.client('admin');
  await clientFor(options);
  await expect(clientFor(options)).rejects.toEqual(failure('BAD_CONFIG', 'in use'));
});

test('settings go into the cluster, and mistakes are named', () => {
  const c = memoryCluster({ replicas: 5, deltaMs: 20 });
  expect([c.ids, c.replica('r4').cluster.deltaMs]).toEqual([['r0', 'r1', 'r2', 'r3', 'r4'], 20]);
  expect(() => memoryCluster({ delta: 20 })).toThrow(failure('BAD_CONFIG', '"delta" is not a known field'));
  for (const replicas of [2, -1, 1.5, 1e9]) {
    expect(() => memoryCluster({ replicas })).toThrow(failure('BAD_CONFIG', 'odd number'));
  }
  for (const method of ['replica', 'client', 'cut', 'mend', 'wipe']) {
    expect(() => c[method]('r5')).toThrow(failure('BAD_CONFIG', '"r5". Use one of r0'));
  }
});

test('a process opens no socket or file, and exits once its handles close, even with a replica cut off', async () => {
  const script = fileURLToPath(new URL('open-and-close.ts', import.meta.url));
  const { stdout } = await promisify(execFile)(process.execPath, ['--import=tsx', script], {
    timeout: 30_000,
  });
  expect(JSON.parse(stdout)).toEqual({ value: 1, held: [] });
});
