// One process of the service: an HTTP server, and a replica that shares it.
// Usage: service.ts <cluster file> <key file> <data directory>
import { once } from 'node:events';
import { createServer } from 'node:http';
import { openReplica } from 'xpaxos';
import { counter } from '../counter.ts';
import { serviceUrl } from './address.ts';
import { counterRoutes } from './routes.ts';

const [cluster, key, data] = process.argv.slice(2) as [string, string, string];

const server = createServer();
const replica = await openReplica({ cluster, key, data, machine: counter, server });
server.on('request', counterRoutes(replica));

const url = serviceUrl(cluster, replica.id);
await once(server.listen(Number(url.port), url.hostname), 'listening');
console.error(`${replica.id} is serving ${url.href}`);

for (const signal of ['SIGTERM', 'SIGINT']) process.once(signal, () => void replica.close());
// A replica also stops by itself, as after a failed disk write. The service then ends, for its supervisor to see.
const reason = await replica.closed;
server.close();
if (reason) throw reason;
