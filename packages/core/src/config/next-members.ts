import type { Crypto } from '../ports.ts';
import type { Change } from '../wire/change.ts';
import { MAX_EPOCHS } from '../wire/succession.ts';
import { CERTIFICATE_FORM, ID_FORM, isAddress, MAX_CLIENTS, MAX_REPLICAS } from './cluster.ts';
import type { Members, ReplicaConfig } from './cluster.ts';

function seated({ replicas }: Members, { seats, voters }: Change): ReplicaConfig[] | undefined {
  const configs = seats.map(({ from, config }, index) => {
    const formerIndex = config ? replicas.findIndex(({ publicKey }) => publicKey === config.publicKey) : from;
    const given = formerIndex === (from ?? -1) ? (config ?? replicas[from!]) : undefined;
    if (!given) return undefined;
    const { id, address, publicKey, certificate } = given;
    return {
      id,
      address,
      publicKey,
      ...(certificate && { certificate }),
      ...(index >= voters && { standby: true }),
    };
  });
  return configs.every((config) => config !== undefined) ? configs : undefined;
}

function flawInReplicas(before: Members, after: Members, { seats, voters }: Change): string | undefined {
  if (voters % 2 === 0 || voters > Math.min(seats.length, MAX_REPLICAS)) {
    return `${voters} replicas would vote, and tolerating t faults takes 2t+1, up to ${MAX_REPLICAS}`;
  }
  const isListed = ({ replicas }: Members, { id }: ReplicaConfig): boolean =>
    replicas.some((replica) => replica.id === id);
  // So a new voter has had time to catch up, and an old one serves the log until the new ones hold it.
  const stranger = after.replicas.find((replica) => !replica.standby && !isListed(before, replica));
  if (stranger) return `${stranger.id} would vote without having stood by`;
  const dropped = before.replicas.find((replica) => !replica.standby && !isListed(after, replica));
  if (dropped) return `${dropped.id} would leave without having stood by`;
  const misspelt = seats.find(
    ({ config }) =>
      config && !(isAddress(config.address) && CERTIFICATE_FORM.test(config.certificate ?? 'supplied')),
  );
  return misspelt && `the address or certificate of ${misspelt.config!.id} is malformed`;
}

function flawInKeys(before: Members, after: Members, change: Change, crypto: Crypto): string | undefined {
  const owners = new Map([...before.replicas, ...before.clients].map(({ publicKey, id }) => [publicKey, id]));
  const newReplicas = change.seats.flatMap(({ from, config }) => (from === undefined ? config! : []));
  for (const { id, publicKey } of [...newReplicas, ...change.added]) {
    if (!ID_FORM.test(id)) return 'an id is malformed';
    if (owners.has(publicKey)) return `the key of ${id} is already that of ${owners.get(publicKey)!}`;
    if (!crypto.isValidKey(publicKey)) return `the key of ${id} is not a sound Ed25519 public key`;
    owners.set(publicKey, id);
  }
  const ids = new Set<string>();
  for (const { id, publicKey } of [...after.replicas, ...after.clients]) {
    if (ids.has(id) || owners.get(publicKey) !== id) return `the id ${id} is taken`;
    ids.add(id);
  }
  if (after.clients.length > MAX_CLIENTS) return `there would be more than ${MAX_CLIENTS} clients`;
  return after.clients.some(({ role }) => role === 'admin') ? undefined : 'no admin would be left';
}

/** The members after a change, or why it is not allowed. Every replica must reach the same verdict. */
export function nextMembers(before: Members, change: Change, crypto: Crypto): Members | string {
  if (change.epoch >= MAX_EPOCHS) {
    return `a cluster takes at most ${MAX_EPOCHS} changes, and restoring a backup begins the count again`;
  }
  const replicas = seated(before, change);
  if (!replicas) return 'a seat names no replica';
  const { added, revoked } = change;
  const isSame = added.length + revoked.length === 0;
  const gone = new Set(revoked);
  const clients = isSame
    ? before.clients
    : [...before.clients.filter(({ publicKey }) => !gone.has(publicKey)), ...added];
  const after = { replicas, clients };
  return flawInReplicas(before, after, change) ?? flawInKeys(before, after, change, crypto) ?? after;
}
