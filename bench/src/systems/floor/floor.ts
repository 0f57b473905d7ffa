import { statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { nativeCrypto } from '@xpaxos/crypto';
import { openClients } from '../../clients.ts';
import { freePortRange } from '../../port-range.ts';
import type { Sandbox } from '../../sandbox.ts';
import type { Setup, System, Target } from '../../system.ts';
import { dial, FULL_BYTES, joined, ROLES, sign, verify, type Bundle, type Reply } from './wire.ts';

const SERVER = fileURLToPath(new URL('server.ts', import.meta.url));

type Acknowledge = (position: number) => void;

async function openClient(sandbox: Sandbox, basePort: number, client: number): Promise<Target> {
  const [primary, follower] = [await dial(basePort, 'primary'), await dial(basePort, 'follower', client)];
  const sent: Acknowledge[][] = [];
  let payloads: Uint8Array[] = [];
  let callers: Acknowledge[] = [];
  let size = 0;

  function flush(): void {
    if (callers.length === 0) return;
    const body = joined(payloads);
    const signature = sign('client', nativeCrypto.hash(body));
    primary.send(
      JSON.stringify({ client, writes: callers.length, bytes: body.length, signature } satisfies Bundle),
    );
    primary.send(body);
    sent.push(callers);
    [payloads, callers] = [[], []];
  }

  follower.on('message', (data: Buffer) => {
    const reply = JSON.parse(data.toString()) as Reply;
    for (const role of ['primary', 'follower'] as const) verify(role, reply.digest, reply[role]);
    const oldest = sent.shift()!;
    oldest.forEach((acknowledge, at) => acknowledge(reply.last - oldest.length + at + 1));
  });
  return {
    write: (payload) =>
      new Promise((resolve) => {
        size = payload.length;
        payloads.push(payload);
        if (callers.push(resolve) === 1) process.nextTick(flush);
        if (callers.length * size >= FULL_BYTES) flush();
      }),
    applied() {
      const stored = (['primary', 'follower'] as const).map(
        (role) => statSync(join(sandbox.directory, role)).size,
      );
      return Promise.resolve({ operations: Math.min(...stored) / size, bytes: Math.max(...stored) });
    },
    close: () => [primary, follower].forEach((socket) => socket.terminate()),
  };
}

async function start(sandbox: Sandbox, { clients }: Setup): Promise<Target> {
  const basePort = await freePortRange(ROLES.length);
  for (const role of ROLES) {
    const args = ['--import', 'tsx', SERVER, role, String(basePort), join(sandbox.directory, role)];
    await sandbox.serve(role, process.execPath, args, 'ready');
  }
  const target = await openClients(clients, (client) => openClient(sandbox, basePort, client));
  return { ...target, primary: 'primary' };
}

export const floor: System = {
  name: 'floor',
  fillsPageCache: true,
  concurrencies: [1, 4096],
  describe: ({ t, topology }) =>
    t === 1 && topology === 'loopback'
      ? {
          description:
            'not a usable system, but the least that XPaxos must do in Node: three hops, a hash in each process, signatures, and a sync on 2 disks.',
        }
      : { missing: 'it exists only for t = 1 on loopback.' },
  start,
};
