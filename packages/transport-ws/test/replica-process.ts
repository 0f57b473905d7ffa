// A replica's transport in a process of its own. It closes the transport when its input ends.
import { nativeCrypto as crypto } from '@xpaxos/crypto';
import { webSocketTransport } from '../src/index.ts';

const { cluster, secretKey, replica } = JSON.parse(process.argv[2]);
const ignore = () => undefined;
const transport = webSocketTransport({ connections: { handshakeMs: 600_000, silenceMs: 600_000 } });
await transport.start(
  { cluster, crypto, signer: crypto.signer(secretKey), replica, maxFrameBytes: 1024 },
  { opened: ignore, received: ignore, drained: ignore, closed: ignore, unreachable: ignore },
);
process.stdin.on('end', () => void transport.close()).resume();
