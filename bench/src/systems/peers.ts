// What the drivers of other people's systems share.
import type { Target } from '../system.ts';

export const ONLY_LOOPBACK = { missing: 'it is measured only on loopback.' };

export function serverNames(prefix: string, t: number): string[] {
  return Array.from({ length: 2 * t + 1 }, (_, at) => `${prefix}${at}`);
}

/** The writes of one turn of the event loop share calls of `send`, as they share a bundle in xpaxos. */
export function batching(
  most: { readonly writes: number; readonly bytes: number },
  send: (values: Buffer[]) => Promise<unknown>,
): Target['write'] {
  let open: { values: Buffer[]; sent: Promise<undefined> } | undefined;
  async function sendSoon(values: Buffer[]): Promise<undefined> {
    await new Promise((resolve) => process.nextTick(resolve));
    if (open?.values === values) open = undefined;
    await send(values);
    return undefined;
  }
  return ({ buffer, byteOffset, length }) => {
    if (!open || open.values.length >= Math.min(most.writes, Math.floor(most.bytes / length))) {
      const values: Buffer[] = [];
      open = { values, sent: sendSoon(values) };
    }
    open.values.push(Buffer.from(buffer, byteOffset, length));
    return open.sent;
  };
}
