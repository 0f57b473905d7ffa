// One of the floor's three servers: server.ts <role> <base port> <log file>
import { constants } from 'node:fs';
import { open } from 'node:fs/promises';
import { WebSocketServer, type WebSocket } from 'ws';
import { nativeCrypto } from '@xpaxos/crypto';
import { dial, portOf, signed, verify, type Header, type Role } from './wire.ts';

interface Entry {
  readonly header: string;
  readonly bundle: Buffer;
}

const [role, base, path] = process.argv.slice(2) as [Role, string, string];
const log = await open(
  path,
  constants.O_CREAT | constants.O_WRONLY | (role === 'passive' ? 0 : constants.O_DSYNC),
);
const others = role === 'primary' ? (['follower', 'passive'] as const) : [];
const onward = await Promise.all(others.map((other) => dial(Number(base), other)));
let client: WebSocket | undefined;
let waiting: Entry[] = [];
let isWriting = false;

/** What arrives during one write shares the next. */
async function writeAndPassOn(): Promise<void> {
  isWriting = true;
  while (waiting.length > 0) {
    const entries = waiting;
    waiting = [];
    await log.writev(entries.map(({ bundle }) => bundle));
    for (const { header, bundle } of entries) {
      if (role === 'follower') client?.send(header);
      for (const socket of onward) {
        socket.send(header);
        socket.send(bundle);
      }
    }
  }
  isWriting = false;
}

function receive(header: Header, bundle: Buffer): void {
  const hash = nativeCrypto.hash(bundle);
  verify(
    header,
    hash,
    role === 'follower' ? ['client', 'primary'] : role === 'primary' ? ['client'] : ['primary'],
  );
  waiting.push({ header: role === 'passive' ? '' : signed(header, hash, role), bundle });
  if (!isWriting) void writeAndPassOn();
}

new WebSocketServer({ host: '127.0.0.1', port: portOf(Number(base), role) })
  .on('listening', () => console.error('ready'))
  .on('connection', (socket) => {
    // The client connects last.
    client = socket;
    let header: Header;
    socket.on('message', (data: Buffer, isBinary) => {
      if (isBinary) receive(header, data);
      else header = JSON.parse(data.toString()) as Header;
    });
  });
