import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { workPath, type Plan } from '../plan.ts';
import { REPLICAS, SETTINGS } from '../settings.ts';
import { addressOf, FIRST_PORT } from './network.ts';

export function filesOf(plan: Plan, id: string): { cluster: string; key: string } {
  return { cluster: workPath(plan, 'cluster', 'cluster.json'), key: workPath(plan, 'cluster', `${id}.key`) };
}

/** With the real command, so that the links are what a user gets. */
export function initCluster(plan: Plan): void {
  const hosts = REPLICAS.map((replica) => `${addressOf(replica)}:${FIRST_PORT}`).join();
  const command = [workPath(plan, 'xpaxos.js'), 'init', workPath(plan, 'cluster'), '--hosts', hosts];
  execFileSync(process.execPath, command);
  const { cluster } = filesOf(plan, 'admin');
  const made = JSON.parse(readFileSync(cluster, 'utf8')) as object;
  writeFileSync(cluster, JSON.stringify({ ...made, ...SETTINGS }));
}
