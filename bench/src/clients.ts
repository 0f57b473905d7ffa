import type { Target } from './system.ts';

/** More handshakes at once would time out, with so few cores to share. */
const OPENED_AT_ONCE = 32;

/** Opens `count` clients of one cluster, and spreads the writers over them. The first one reads the totals. */
export async function openClients(count: number, open: (index: number) => Promise<Target>): Promise<Target> {
  const clients: Target[] = [];
  const close = async (): Promise<void> => {
    await Promise.all(clients.map(async (client) => client.close()));
  };
  while (clients.length < count) {
    const length = Math.min(OPENED_AT_ONCE, count - clients.length);
    const results = await Promise.allSettled(Array.from({ length }, (_, at) => open(clients.length + at)));
    clients.push(...results.flatMap((result) => (result.status === 'fulfilled' ? result.value : [])));
    const failure = results.find((result) => result.status === 'rejected');
    if (!failure) continue;
    await close();
    throw failure.reason;
  }
  return {
    write: (payload, writer) => clients[writer % count]!.write(payload, writer),
    applied: () => clients[0]!.applied(),
    close,
  };
}
