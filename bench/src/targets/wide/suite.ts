// What is timed through every interface. A page runs this too, so it imports nothing of Node.
import type { kv } from '@xpaxos/examples';
import type { Client, Log, QueryOptions } from 'xpaxos';
import { tailRate } from '../records.ts';
import { loneMs, perSecond, type Work } from '../timing.ts';

const LONE_MS = 150;
const RATE_MS = 500;
const MAX_OUTSTANDING_BYTES = 8 * 2 ** 20;
const KEYS = 16;

interface Shape {
  readonly bytes: number;
  readonly value: unknown;
  readonly isSound: (value: unknown) => boolean;
}

function bytesOf(bytes: number): Shape {
  const value = new Uint8Array(bytes).map(() => 256 * Math.random());
  return { bytes, value, isSound: (read) => (read as Uint8Array).length === bytes };
}

const ORDER = {
  id: 'order-2718281828',
  placedAt: new Date(0),
  customer: { name: 'A customer', address: { street: '1 Main Street', city: 'A city', code: '12345' } },
  lines: [1, 2, 3, 4, 5].map((line) => ({ product: `product-${line}`, count: line, price: line * 9.95 })),
  tags: ['gift', 'express'],
  isPaid: true,
};

export const SHAPES = {
  '100 B': bytesOf(100),
  '1 KiB': bytesOf(1024),
  '64 KiB': bytesOf(2 ** 16),
  '1 MiB': bytesOf(2 ** 20),
  'an object': { bytes: 400, value: ORDER, isSound: (read) => (read as typeof ORDER).lines[4]?.count === 5 },
} satisfies Record<string, Shape>;

export interface Round {
  readonly shape: keyof typeof SHAPES;
  readonly concurrency: number;
}

export interface Timing {
  readonly loneMs?: number;
  readonly perSecond: number;
}

/** By the name of the call. */
export type Timings = Record<string, Timing>;

export async function timingOf(work: Work, { shape, concurrency }: Round): Promise<Timing> {
  const outstanding = Math.min(concurrency, Math.ceil(MAX_OUTSTANDING_BYTES / SHAPES[shape].bytes));
  return { perSecond: await perSecond(work, outstanding, RATE_MS), loneMs: await loneMs(work, LONE_MS) };
}

export async function timeLog(log: Log, round: Round): Promise<Timings> {
  const { value, isSound } = SHAPES[round.shape];
  const from = (await log.lastIndex()) + 1;
  const append = await timingOf(() => log.append(value), round);
  let to = await log.lastIndex();
  const timings: Timings = { append, tail: { perSecond: await tailRate(log, { from, to }, isSound) } };
  if (round.shape === '100 B')
    timings['append, id'] = await timingOf(() => log.append(value, { id: ++to }), round);
  return timings;
}

export async function timeStore(store: Client<typeof kv>, round: Round): Promise<Timings> {
  const { value, isSound } = SHAPES[round.shape];
  let serial = 0;
  const key = (): string => `${round.shape}/${serial++ % KEYS}`;
  const set = (): Promise<number> => store.commands.set({ key: key(), value });
  const get = (options?: QueryOptions) => async (): Promise<void> => {
    if (!isSound((await store.queries.get(key(), options))?.value))
      throw new Error('A value came back wrong.');
  };
  await Promise.all(Array.from({ length: KEYS }, set));
  const timings: Timings = { set: await timingOf(set, round), get: await timingOf(get(), round) };
  if ('id' in store) timings['get, local'] = await timingOf(get({ consistency: 'local' }), round);
  return timings;
}
