// One of the floor's three servers: server.ts <role> <base port> <log file>
import { constants } from 'node:fs';
import { open } from 'node:fs/promises';
import { WebSocketServer, type WebSocket } from 'ws';
import { nativeCrypto } from '@xpaxos/crypto';
import { dial, FULL_BYTES, joined, portOf, sign, verify } from './wire.ts';
import type { Bundle, Entry, Reply, Role } from './wire.ts';

interface Pending {
  readonly body: Uint8Array;
  readonly onceWritten?: () => void;
}

const [role, base, path] = process.argv.slice(2) as [Role, string, string];
const log = await open(
  path,
  constants.O_CREAT | constants.O_WRONLY | (role === 'passive' ? 0 : constants.O_DSYNC),
);
const others = role === 'primary' ? (['follower', 'passive'] as const) : [];
const onward = await Promise.all(others.map((other) => dial(Number(base), other)));
const clients = new Map<string | undefined, WebSocket>();
const unordered: { readonly bundle: Bundle; readonly body: Buffer; readonly hash: string }[] = [];
const unwritten: Pending[] = [];
let isWriting = false;
let last = 0;

/** The primary signs once for as many bundles as fill an entry. */
function order(): void {
  let [count, bytes] = [0, 0];
  do bytes += unordered[count++]!.bundle.bytes;
  while (count < unordered.length && bytes + unordered[count]!.bundle.bytes <= FULL_BYTES);
  const taken = unordered.splice(0, count);
  const signature = sign('primary', nativeCrypto.hash(taken.map(({ hash }) => hash).join('')));
  const header = JSON.stringify({ bundles: taken.map(({ bundle }) => bundle), signature } satisfies Entry);
  const body = joined(taken.map((each) => each.body));
  const onceWritten = (): void => {
    for (const socket of onward) {
      socket.send(header);
      socket.send(body);
    }
  };
  unwritten.push({ body, onceWritten });
}

/** What arrives during one write shares the next. */
async function write(): Promise<void> {
  isWriting = true;
  while (unordered.length + unwritten.length > 0) {
    while (unordered.length > 0) order();
    const entries = unwritten.splice(0);
    await log.writev(entries.map(({ body }) => body));
    for (const { onceWritten } of entries) onceWritten?.();
  }
  isWriting = false;
}

function receiveBundle(bundle: Bundle, body: Buffer): void {
  const hash = nativeCrypto.hash(body);
  verify('client', hash, bundle.signature);
  unordered.push({ bundle, body, hash });
}

function receiveEntry({ bundles, signature: primary }: Entry, body: Buffer): void {
  let offset = 0;
  const hashes = bundles.map(({ bytes, signature }) => {
    const hash = nativeCrypto.hash(body.subarray(offset, (offset += bytes)));
    if (role === 'follower') verify('client', hash, signature);
    return hash;
  });
  const digest = nativeCrypto.hash(hashes.join(''));
  verify('primary', digest, primary);
  if (role === 'passive') return void unwritten.push({ body });
  const follower = sign('follower', digest);
  const onceWritten = (): void => {
    for (const { client, writes } of bundles) {
      const reply: Reply = { last: (last += writes), digest, primary, follower };
      clients.get(`/${client}`)!.send(JSON.stringify(reply));
    }
  };
  unwritten.push({ body, onceWritten });
}

new WebSocketServer({ host: '127.0.0.1', port: portOf(Number(base), role) })
  .on('listening', () => console.error('ready'))
  .on('connection', (socket, { url }) => {
    clients.set(url, socket);
    let header: unknown;
    socket.on('message', (data: Buffer, isBinary) => {
      if (!isBinary) return void (header = JSON.parse(data.toString()));
      if (role === 'primary') receiveBundle(header as Bundle, data);
      else receiveEntry(header as Entry, data);
      if (!isWriting) void write();
    });
  });
