import { connect } from '../open.ts';
import type { ClientOptions } from './client-commands.ts';

interface UpgradeFlags extends ClientOptions {
  readonly to?: number;
}

export async function upgrade({ cluster, key, timeout, to: wanted, json }: UpgradeFlags): Promise<void> {
  await using client = await connect({ cluster, key });
  const { from, to } = await client.upgrade({ to: wanted, timeoutMs: timeout });
  if (json) console.log(JSON.stringify({ from, to }));
  else if (from === to) console.log(`The cluster already runs version ${to}. Nothing was changed.`);
  else console.log(`Upgraded from version ${from} to ${to}.`);
}
