import { randomBytes, randomInt } from 'node:crypto';
import type { Client, QueryOptions } from 'xpaxos';
import { kv } from '@xpaxos/examples';
import { Deployment, REPLICAS } from '../deployment.ts';
import { Sandbox } from '../sandbox.ts';
import { spreadOf } from '../statistics.ts';
import { figure, printRow } from './format.ts';
import type { RigOptions } from './rig.ts';

const KEYS = 200;
const RUN_MS = 1500;
const MAX_OUTSTANDING_BYTES = 16 * 2 ** 20;
const PATIENT = { timeoutMs: 30_000 };

export interface ReadsOptions extends RigOptions {
  readonly sizes: readonly number[];
}

type Read = () => Promise<void>;

function reading(handle: Client, size: number, options?: QueryOptions): Read {
  return async () => {
    const { value } = (await handle.queries.get!(`${size}/${randomInt(KEYS)}`, options)) as {
      value: Uint8Array;
    };
    if (value.length !== size) throw new Error(`A value of ${size} bytes came back with ${value.length}.`);
  };
}

async function medianMs(read: Read): Promise<number> {
  const times: number[] = [];
  for (let now = performance.now(), end = now + RUN_MS; now < end; now += times.at(-1)!) {
    await read();
    times.push(performance.now() - now);
  }
  return spreadOf(times).median;
}

async function perSecond(read: Read, concurrency: number): Promise<number> {
  const start = performance.now();
  let count = 0;
  const keepReading = async (): Promise<void> => {
    for (; performance.now() < start + RUN_MS; count++) await read();
  };
  await Promise.all(Array.from({ length: concurrency }, keepReading));
  return (count * 1000) / (performance.now() - start);
}

/** This process is first a client, and then takes the place of one replica. */
export async function reads({ dir, concurrency, sizes }: ReadsOptions): Promise<void> {
  const sandbox = new Sandbox(dir);
  try {
    const deployment = await Deployment.create(sandbox);
    const [embeddedId, ...others] = REPLICAS;
    await Promise.all(others.map((id) => deployment.serve(id, 'kv')));
    const measure = async (through: string, handle: Client, options?: QueryOptions): Promise<void> => {
      for (const size of sizes) {
        const read = reading(handle, size, options);
        const outstanding = Math.min(concurrency, Math.ceil(MAX_OUTSTANDING_BYTES / size));
        await perSecond(read, outstanding);
        printRow(through, size, figure(await medianMs(read), 3), await perSecond(read, outstanding));
      }
    };
    const server = await deployment.serve(embeddedId!, 'kv');
    await using client = await deployment.connect();
    for (const size of sizes) {
      for (let key = 0; key < KEYS; key++) {
        await client.commands.set!({ key: `${size}/${key}`, value: randomBytes(size) }, PATIENT);
      }
    }
    printRow('through', 'bytes', 'lone p50, ms', 'reads/s');
    await measure('a client', client);
    await server.kill();
    await using replica = await deployment.openReplica(embeddedId!, kv);
    await replica.ready(PATIENT);
    await measure('a replica', replica);
    await measure('local', replica, { consistency: 'local' });
  } finally {
    await sandbox.close();
  }
}
