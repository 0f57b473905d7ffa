import { setImmediate as nextTurn } from 'node:timers/promises';
import { nativeCrypto } from '@xpaxos/crypto';
import { loadCluster } from '../../config-files.ts';
import { connect } from '../../open.ts';
import { EXIT } from '../exit-codes.ts';
import { printable } from '../output.ts';
import { align } from '../table.ts';
import { epochOf } from './kept-file.ts';
import { summaryOf, type MembersFlags } from './session.ts';

const KEY_DIGITS = 12;

/** It shows the latest members that it could learn of, even if the cluster cannot commit. */
export async function list({ cluster: path, key, json, timeout }: MembersFlags): Promise<void> {
  const filed = loadCluster(path, nativeCrypto);
  await using client = await connect({ cluster: filed, key });
  let latest = filed;
  client.on('members', (cluster) => (latest = cluster));
  const { canCommit, problem, replicas: statuses } = await client.status({ timeoutMs: timeout });
  await nextTurn();
  if (!canCommit) process.exitCode = EXIT.unavailable;

  const { epoch, clients, ...summary } = summaryOf(latest);
  const replicas = summary.replicas.map((replica) => ({
    ...replica,
    role: statuses.find(({ id }) => id === replica.id)?.role ?? 'unreachable',
  }));
  const lines = [
    canCommit
      ? `Epoch ${epoch}.`
      : printable(`Epoch ${epoch} is the latest known. The cluster cannot commit. ${problem!}`),
    '',
    ...align([
      ['REPLICA', 'ADDRESS', 'VOTES', 'ROLE', 'KEY'],
      ...replicas.map(({ id, address, standby, role, publicKey }) => [
        id,
        address,
        standby ? 'no' : 'yes',
        role,
        publicKey.slice(0, KEY_DIGITS),
      ]),
    ]),
    '',
    ...align([
      ['CLIENT', 'ROLE', 'KEY'],
      ...clients.map(({ id, role, publicKey }) => [id, role, publicKey.slice(0, KEY_DIGITS)]),
    ]),
  ];
  if (epoch > epochOf(filed))
    lines.push('', `${path} is at epoch ${epochOf(filed)}. Run \`xpaxos members refresh\` to rewrite it.`);
  console.log(json ? JSON.stringify({ epoch, canCommit, replicas, clients }, null, 2) : lines.join('\n'));
}
