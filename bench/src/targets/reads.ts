import { randomBytes } from 'node:crypto';
import type { IRangeResponse } from 'etcd3';
import type { kv } from '@xpaxos/examples';
import { VALUE_BYTES } from '../endurance/workloads.ts';
import { inSandbox } from '../sandbox.ts';
import { connectTo, startEtcd } from '../systems/etcd.ts';
import { serverNames } from '../systems/peers.ts';
import { spreadOf } from '../statistics.ts';
import { deploy, PATIENT, requireEtcd, type TargetOptions } from './clusters.ts';
import { inTurn, perSecond } from './timing.ts';
import { report } from './verdict.ts';

const KEYS = Array.from({ length: 10_000 }, (_, at) => `key ${at}`);
const RUN_MS = 1500;
/** The most that etcd takes by default. */
const GETS_PER_TRANSACTION = 128;
const TIMES_ETCD = 5;

function anyKey(): string {
  return KEYS[Math.floor(Math.random() * KEYS.length)]!;
}

function checkLength(value: Uint8Array | undefined): void {
  if (value?.length !== VALUE_BYTES) throw new Error('A read gave something else than was written.');
}

export async function reads({ dir, concurrency, repeats }: TargetOptions): Promise<void> {
  requireEtcd();
  await inSandbox(dir, async (sandbox) => {
    await using client = await (await deploy(sandbox, 'kv')).connect<typeof kv>();
    await Promise.all(
      KEYS.map((key) => client.commands.set({ key, value: randomBytes(VALUE_BYTES) }, PATIENT)),
    );
    const get = async (): Promise<void> =>
      checkLength((await client.queries.get(anyKey()))?.value as Uint8Array);

    const { urls, leader } = await startEtcd(sandbox, serverNames('e', 1));
    const etcd = connectTo(urls[leader]!);
    // As before its writes in `bench`: etcd keeps what it reads in the page cache.
    await sandbox.warmPageCache();
    for (let at = 0; at < KEYS.length; at += GETS_PER_TRANSACTION) {
      const success = KEYS.slice(at, at + GETS_PER_TRANSACTION).map((key) => ({
        request_put: { key: Buffer.from(key), value: randomBytes(VALUE_BYTES) },
      }));
      await etcd.kv.txn({ success });
    }
    const range = (): { key: Buffer } => ({ key: Buffer.from(anyKey()) });
    const check = ({ kvs }: IRangeResponse): void => checkLength(kvs[0]?.value);
    const getOne = async (): Promise<void> => check(await etcd.kv.range(range()));
    const getMany = async (): Promise<void> => {
      const success = Array.from({ length: GETS_PER_TRANSACTION }, () => ({ request_range: range() }));
      for (const { response_range } of (await etcd.kv.txn({ success })).responses) check(response_range);
    };
    const batched = async (transactions: number): Promise<number> =>
      GETS_PER_TRANSACTION * (await perSecond(getMany, transactions, RUN_MS));

    const measurements = {
      ours: () => perSecond(get, concurrency, RUN_MS),
      single: () => perSecond(getOne, 128, RUN_MS),
      few: () => batched(8),
      many: () => batched(32),
    };
    await inTurn(1, measurements);
    const { ours, single, few, many } = await inTurn(repeats, measurements);
    etcd.close();
    const best = spreadOf(few).median > spreadOf(many).median ? few : many;
    const over = (theirs: readonly number[]): number[] => ours.map((rate, at) => rate / theirs[at]!);
    report('xpaxos, `get` on the kv example', ours, { unit: 'a second' });
    report('etcd, single gets', single, { unit: 'a second' });
    report(`etcd, transactions of ${GETS_PER_TRANSACTION} gets`, best, { unit: 'a second' });
    report('Over single gets', over(single), { unit: 'times', decimals: 2 });
    report('Over etcd at its best', over(best), { unit: 'times', decimals: 2, atLeast: TIMES_ETCD });
  });
}
