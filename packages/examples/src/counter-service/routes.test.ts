import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { openReplica } from 'xpaxos';
import { memoryCluster } from 'xpaxos/testing';
import { counter } from '../counter.ts';
import { counterRoutes } from './routes.ts';

test('each failure has its status, and changes nothing', async () => {
  const replica = await openReplica({ ...memoryCluster({ replicas: 1 }).replica('r0'), machine: counter });
  const server = createServer(counterRoutes(replica)).listen(0, '127.0.0.1');
  onTestFinished(async () => {
    server.close();
    await replica.close();
  });
  await once(server, 'listening');
  const ask = async (path, init?) => {
    const response = await fetch(`http://127.0.0.1:${server.address().port}${path}`, init);
    return [response.status, await response.json()];
  };
  const add = (body, headers?) => ask('/add', { method: 'POST', body, headers, duplex: 'half' });

  expect(await add('2')).toEqual([200, { value: 2 }]);
  expect(await add('2')).toEqual([200, { value: 4 }]);
  for (const body of ['1.5', '"1"', '{', ''])
    expect(await add(body)).toEqual([400, { code: 'NOT_AN_INTEGER' }]);
  expect(await add('1', { 'Idempotency-Key': 'k'.repeat(2000) })).toMatchObject([
    400,
    { code: 'BAD_CONFIG' },
  ]);
  expect(await add('1'.padEnd(100))).toEqual([413, { code: 'TOO_LARGE' }]);
  expect(await add(new Blob(['1']).stream())).toEqual([411, { code: 'LENGTH_REQUIRED' }]);
  expect(await ask('/add')).toEqual([404, { code: 'NOT_FOUND' }]);
  expect(await ask('/value')).toEqual([200, { value: 4 }]);

  await replica.close();
  expect(await add('1')).toEqual([503, { code: 'CLOSED', outcome: 'not-applied' }]);
});
