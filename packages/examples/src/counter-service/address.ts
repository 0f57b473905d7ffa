import { readFileSync } from 'node:fs';
import type { ClusterFile } from 'xpaxos';

/** A service and its replica share one port: the one in the cluster file. */
export function serviceUrl(clusterFile: string, id: string): URL {
  const { replicas } = JSON.parse(readFileSync(clusterFile, 'utf8')) as ClusterFile;
  return new URL(`http://${replicas.find((replica) => replica.id === id)!.address}`);
}
