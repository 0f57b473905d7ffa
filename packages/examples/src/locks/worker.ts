// Takes the lock, writes twice to the storage service, and lets go.
// Usage: worker.ts <cluster file> <key file> <storage URL> <holder> [--freeze]
import { setTimeout as sleep } from 'node:timers/promises';
import { connect, Rejection } from 'xpaxos';
import { locks, type Lease } from './machine.ts';

const [cluster, key, storage, holder, flag] = process.argv.slice(2) as [
  string,
  string,
  string,
  string,
  string?,
];
const name = 'report';
const ttlMs = 2000;
const POLL_MS = 100;

const client = await connect({ cluster, key, machine: locks });
const tell = (text: string): void => console.log(`${holder}: ${text}`);

async function acquire(): Promise<Lease> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await client.commands.acquire({ name, holder, ttlMs });
    } catch (error) {
      if (!(error instanceof Rejection && error.code === 'HELD')) throw error;
      if (attempt === 0) tell('the lock is HELD, so it waits');
      await sleep(POLL_MS);
    }
  }
}

async function write({ token }: Lease, text: string): Promise<void> {
  const { ok, status } = await fetch(storage, { method: 'POST', body: JSON.stringify({ token, text }) });
  tell(ok ? `wrote "${text}"` : `the storage refused "${text}" with ${status}`);
}

try {
  const lease = await acquire();
  const { token } = lease;
  tell(`acquired the lock for ${ttlMs} ms, with token ${JSON.stringify(token)}`);
  await write(lease, `${holder} 1`);
  await client.commands.renew({ name, token, ttlMs });
  tell('renewed the lease');
  // The worst moment for a pause: no check of the lease can come later than this one.
  if (flag === '--freeze') process.kill(process.pid, 'SIGSTOP');
  await write(lease, `${holder} 2`);
  await client.commands.release({ name, token });
  tell('released the lock');
} catch (error) {
  if (!(error instanceof Rejection && error.code === 'LEASE_LOST')) throw error;
  tell('the cluster says LEASE_LOST');
} finally {
  await client.close();
}
