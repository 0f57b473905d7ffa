import { join } from 'node:path';
import {
  addressesFor,
  CLUSTER_FILE,
  keyFileOf,
  secured,
  writeCluster,
  type Layout,
} from '../cluster-directory.ts';
import { newCluster, type ExtraClient } from '../new-cluster.ts';
import { shellWord } from './output.ts';

export interface InitOptions extends Layout {
  readonly client?: readonly ExtraClient[];
  readonly json?: boolean;
}

export async function init(directory: string, options: InitOptions): Promise<void> {
  const addresses = addressesFor(options, 3);
  const made = await secured(
    newCluster(addresses, { allowPlaintext: options.allowPlaintext }, options.client),
    options,
  );
  const names = await writeCluster(directory, made);
  if (options.json) {
    const keys = Object.fromEntries([...made.keys.keys()].map((id) => [id, join(directory, keyFileOf(id))]));
    const replicas = made.cluster.replicas.map(({ id, address }) => ({ id, address }));
    console.log(JSON.stringify({ cluster: join(directory, CLUSTER_FILE), keys, replicas }));
    return;
  }

  const path = (name: string): string => shellWord(join(directory, name));
  const as = (id: string): string => `--cluster ${path(CLUSTER_FILE)} --key ${path(keyFileOf(id))}`;
  console.log(`Wrote ${names.join(', ')} in ${directory}. Keep the keys secret.`);
  console.log('\nStart every replica, each in its own terminal or on its own host:');
  for (const index of addresses.keys()) {
    console.log(`  xpaxos serve ${as(`r${index}`)} --data ${path(`r${index}`)} --machine counter`);
  }
  console.log(
    'To embed one in your program instead, call `open` or `openLog` with the same file, key and data.',
  );
  console.log(`\nThen call the cluster:\n  xpaxos call ${as('client')} add 5`);
}
