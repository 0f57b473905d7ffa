import { kv } from '@xpaxos/examples';
import type { Client } from 'xpaxos';
import type { Deployment } from '../../deployment.ts';
import { inSandbox } from '../../sandbox.ts';
import { deploy, PATIENT, type TargetOptions } from '../clusters.ts';
import { browser } from './browser.ts';
import { command } from './command.ts';
import { manyKeys } from './many-keys.ts';
import { slowDisk } from './slow-disk.ts';
import { timeLog, timeStore } from './suite.ts';
import { printHeading, printTimings } from './table.ts';

/** This process is the replica `id`, or else a client. */
async function inNode(options: TargetOptions, id?: string): Promise<void> {
  const openStore = (deployment: Deployment): Promise<Client<typeof kv>> =>
    (id ? deployment.openReplica(id, kv) : deployment.connect()) as Promise<never>;
  printHeading(id ? 'Inside the primary' : 'From a client');
  await inSandbox(options.dir, async (sandbox) => {
    const deployment = await deploy(sandbox, 'log', id);
    await using log = await (id ? deployment.openLog(id) : deployment.connectLog());
    await log.ready(PATIENT);
    await printTimings(options, (round) => timeLog(log, round));
  });
  await inSandbox(options.dir, async (sandbox) => {
    await using store = await openStore(await deploy(sandbox, 'kv', id));
    await store.ready(PATIENT);
    await printTimings(options, (round) => timeStore(store, round));
  });
}

export const PARTS: Record<string, (options: TargetOptions) => Promise<void>> = {
  embedded: (options) => inNode(options, 'r0'),
  remote: inNode,
  browser,
  command,
  'many-keys': manyKeys,
  'slow-disk': slowDisk,
};

export async function wide(options: TargetOptions & { readonly parts: readonly string[] }): Promise<void> {
  for (const part of options.parts) await PARTS[part]!(options);
}
