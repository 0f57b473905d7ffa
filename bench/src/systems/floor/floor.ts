import { statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { nativeCrypto } from '@xpaxos/crypto';
import { freePortRange, type Sandbox } from '../../sandbox.ts';
import type { System, Target } from '../../system.ts';
import { dial, ROLES, signed, verify, type Header } from './wire.ts';

const SERVER = fileURLToPath(new URL('server.ts', import.meta.url));
const BUNDLE_BYTES = 512 * 1024;

type Acknowledge = (position: number) => void;

async function start(sandbox: Sandbox): Promise<Target> {
  const basePort = await freePortRange(ROLES.length);
  for (const role of ROLES) {
    const args = ['--import', 'tsx', SERVER, role, String(basePort), join(sandbox.directory, role)];
    await sandbox.serve(role, process.execPath, args, 'ready');
  }
  const [primary, follower] = [await dial(basePort, 'primary'), await dial(basePort, 'follower')];
  const sent: { readonly hash: string; readonly callers: Acknowledge[] }[] = [];
  let payloads: Uint8Array[] = [];
  let callers: Acknowledge[] = [];
  let [last, size] = [0, 0];

  function flush(): void {
    if (callers.length === 0) return;
    const bundle = Buffer.concat(payloads);
    const hash = nativeCrypto.hash(bundle);
    last += callers.length;
    primary.send(signed({ last, signatures: {} }, hash, 'client'));
    primary.send(bundle);
    sent.push({ hash, callers });
    [payloads, callers] = [[], []];
  }

  follower.on('message', (data: Buffer) => {
    const header = JSON.parse(data.toString()) as Header;
    const oldest = sent.shift()!;
    verify(header, oldest.hash, ['primary', 'follower']);
    oldest.callers.forEach((acknowledge, at) => acknowledge(header.last - oldest.callers.length + at + 1));
  });
  return {
    write: (payload) =>
      new Promise((resolve) => {
        size = payload.length;
        payloads.push(payload);
        if (callers.push(resolve) === 1) process.nextTick(flush);
        if (callers.length * size >= BUNDLE_BYTES) flush();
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

export const floor: System = {
  name: 'floor',
  concurrencies: [1, 2048, 4096],
  describe: () => ({
    description:
      'not a usable system, but the least that XPaxos must do in Node: three hops, a hash in each process, signatures, and a sync on 2 disks.',
  }),
  start,
};
