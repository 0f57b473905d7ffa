import { counter } from '@xpaxos/examples';
import { connect, openReplica } from '../../node/src/index.ts';
import { memoryCluster } from '../src/index.ts';

const c = memoryCluster();
const replicas = await Promise.all(c.ids.map((id) => openReplica({ ...c.replica(id), machine: counter })));
const client = await connect(c.client());
const value = await client.commands.add(1);
c.cut('r2');
const held = process
  .getActiveResourcesInfo()
  .filter((kind) => /TCP|UDP|GetAddrInfo|FSReq|FileHandle/.test(kind));
await Promise.all([client, ...replicas].map((handle) => handle.close()));
console.log(JSON.stringify({ value, held }));
