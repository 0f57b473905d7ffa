import { existsSync, statSync } from 'node:fs';
import { ID_FORM, XPaxosError, type Cluster, type ClusterStatus, type NewClient } from '@xpaxos/core';
import { withCopy } from '../../backup/copies.ts';
import { keyFileOf } from '../../cluster-directory.ts';
import { machineOptionFor } from '../load-machine.ts';
import { shellWord } from '../output.ts';
import { epochOf } from './kept-file.ts';
import {
  discardIfRefused,
  obtainKey,
  readKey,
  writeKey,
  type KeyFlags,
  type MemberKey,
} from './key-files.ts';
import { runSession, type MembersFlags, type Session } from './session.ts';

type NewKeyFlags = MembersFlags & KeyFlags;

const HAND_OUT = 'Running replicas and clients have followed. Give the new file to those that start later.';

/** An id becomes a file name before the cluster has seen it. */
function keyPathOf(session: Session, id: string, suffix = ''): string {
  if (ID_FORM.test(id)) return session.beside(keyFileOf(id + suffix));
  throw new XPaxosError(
    'BAD_CONFIG',
    'An id is 1 to 40 letters, digits, dots, dashes or underscores, and starts with a letter or digit.',
  );
}

function howToStart(
  { cluster }: MembersFlags,
  { replicas }: ClusterStatus,
  keyFile: string | undefined,
  data: string,
): string {
  const key = keyFile === undefined ? '<its key file>' : shellWord(keyFile);
  const machine = machineOptionFor(replicas.find((replica) => replica.machine)?.machine?.name);
  return [
    `  xpaxos serve --cluster ${shellWord(cluster)} --key ${key} --data <${data}> --machine ${machine}`,
    'It must run the same code as the others. If it is embedded in your program, open it with that cluster file and key.',
  ].join('\n');
}

function startAdvice(
  id: string,
  flags: MembersFlags,
  status: ClusterStatus,
  keyFile: string | undefined,
): string {
  return `Start ${id} on its host, with the cluster file as it is now:\n${howToStart(flags, status, keyFile, 'an empty directory')}`;
}

function replicaOf({ replicas }: Cluster, id: string): Cluster['replicas'][number] | undefined {
  return replicas.find((replica) => replica.id === id);
}

function keyOfNewReplica(session: Session, id: string, flags: KeyFlags): Promise<MemberKey> {
  const certificates = session.filed.replicas.flatMap(({ certificate }) => certificate ?? []);
  const like = certificates.find((certificate) => certificate !== 'supplied') ?? certificates[0];
  return obtainKey(flags, keyPathOf(session, id), like);
}

function presentFile({ members, options: { timeoutMs, signal } }: Session): Promise<Cluster> {
  return members.file({ timeoutMs, signal });
}

/** A lone replica stops when its key is rotated. If no admin heard of that, only its data has the change. */
function fileOfData(data: string, cluster: Cluster): Promise<Cluster> {
  return withCopy({ from: data, cluster }, ({ verifier: { roster } }) => {
    if (statSync(data).isDirectory()) return roster.file;
    throw new XPaxosError('BAD_CONFIG', `${data} is not a replica's data directory. Give that as --data.`);
  });
}

export function refresh({ data, ...flags }: MembersFlags & { readonly data?: string }): Promise<void> {
  return runSession(flags, async (session) => ({
    cluster: await (data === undefined ? presentFile(session) : fileOfData(data, session.filed)),
  }));
}

export function add(id: string, address: string, flags: NewKeyFlags): Promise<void> {
  return runSession(flags, async (session) => {
    const status = await session.status();
    const key = await keyOfNewReplica(session, id, flags);
    const adding = session.members.add({ id, address, ...key.shown }, session.options);
    const cluster = await discardIfRefused(key, adding);
    const vote = 'To give it a vote, use `xpaxos members replace`, or `promote` with a second standby.';
    return { cluster, keyFile: key.path, next: `${startAdvice(id, flags, status, key.path)}\n${vote}` };
  });
}

export function promote(ids: string[], flags: MembersFlags): Promise<void> {
  return runSession(flags, async ({ members, options }) => ({
    cluster: await members.promote(ids, options),
    next: HAND_OUT,
  }));
}

export function replace(
  old: string,
  id: string,
  address: string | undefined,
  flags: NewKeyFlags,
): Promise<void> {
  return runSession(flags, async (session) => {
    const { members, options } = session;
    const known = replicaOf(await presentFile(session), id);
    const next = `${old} stops by itself if it runs. Destroy its key; its data is no longer needed.\n${HAND_OUT}`;
    if (!known && address === undefined)
      throw new XPaxosError('BAD_CONFIG', `${id} is not a member yet. Give its host:port after its id.`);
    const status = await session.status();
    // When this is run again, the key file may have gone to its host.
    if (address === undefined || (known?.address === address && flags.publicKey === undefined)) {
      session.whenWaiting(startAdvice(id, flags, status, undefined));
      return { cluster: await members.replace(old, id, options), next };
    }
    const key = await keyOfNewReplica(session, id, flags);
    session.whenWaiting(startAdvice(id, flags, status, key.path));
    const cluster = await discardIfRefused(key, members.replace(old, { id, address, ...key.shown }, options));
    return { cluster, keyFile: key.path, next };
  });
}

export function remove(ids: string[], flags: MembersFlags): Promise<void> {
  return runSession(flags, async ({ members, options }) => ({
    cluster: await members.remove(ids, options),
    next: `A removed replica stops by itself if it runs. Destroy its key; its data is no longer needed.\n${HAND_OUT}`,
  }));
}

function isUnreachable({ replicas }: ClusterStatus, id: string): boolean {
  return replicas.some((replica) => replica.id === id && replica.role === 'unreachable');
}

/** The file that the replica's last rotation wrote, if that is still there and the replica does not answer. */
function unusedKeyFile(session: Session, id: string, status: ClusterStatus): string | undefined {
  if (!isUnreachable(status, id)) return undefined;
  const paths = Array.from({ length: status.epoch }, (_, index) => keyPathOf(session, id, `.${index + 1}`));
  const path = paths.findLast((each) => existsSync(each));
  return path !== undefined && readKey(path).publicKey === replicaOf(session.latest(), id)?.publicKey
    ? path
    : undefined;
}

export function rotate(id: string, flags: NewKeyFlags): Promise<void> {
  return runSession(flags, async (session) => {
    const status = await session.status();
    const restart = (keyFile: string | undefined): string =>
      `Destroy its old key, and start it with the new one and the new cluster file:\n${howToStart(flags, status, keyFile, 'its directory')}`;
    const unused =
      (flags.out ?? flags.publicKey) === undefined ? unusedKeyFile(session, id, status) : undefined;
    if (unused !== undefined) {
      const again = 'To rotate again all the same, give --out with the name of a new file.';
      const next = `Nothing was changed: ${id} has a new key already, and does not answer with it yet. ${restart(unused)}\n${again}`;
      return { cluster: session.latest(), keyFile: unused, next };
    }
    // Named after the file that was given, so that a repeat finds it and the next rotation does not.
    const usualPath = keyPathOf(session, id, `.${epochOf(session.filed) + 1}`);
    const known = replicaOf(await presentFile(session), id);
    const key = await obtainKey(flags, usualPath, known?.certificate);
    const cluster = await discardIfRefused(key, session.members.rotate(id, key.shown, session.options));
    const hasChanged = known?.publicKey !== key.shown.publicKey;
    const isBack = !hasChanged && !isUnreachable(status, id);
    const next = isBack
      ? `Nothing was changed: ${id} runs with this key already.`
      : `${id} has stopped. ${restart(key.path)}`;
    return { cluster, keyFile: key.path, next };
  });
}

export function move(id: string, address: string, flags: MembersFlags): Promise<void> {
  return runSession(flags, async ({ members, options }) => ({
    cluster: await members.move(id, address, options),
    next: `Unless ${id} listens at ${address} already, restart it there with its key, its data and the new cluster file. Until then no new connection reaches it.`,
  }));
}

export function lead(id: string, flags: MembersFlags): Promise<void> {
  return runSession(flags, async ({ members, options }) => ({
    cluster: await members.lead(id, options),
    next: `${id} has the primary role until the next view change.`,
  }));
}

export function addClient(id: string, flags: NewKeyFlags & Pick<NewClient, 'role'>): Promise<void> {
  return runSession(flags, async (session) => {
    const key = await obtainKey(flags, keyPathOf(session, id));
    const client = { id, role: flags.role, publicKey: key.shown.publicKey };
    const cluster = await discardIfRefused(key, session.members.addClient(client, session.options));
    const next = `Give ${id} the new cluster file${key.path === undefined ? '' : ` and its key, ${key.path}`}.`;
    return { cluster, keyFile: key.path, next };
  });
}

export function revokeClient(id: string, flags: MembersFlags): Promise<void> {
  return runSession(flags, async ({ members, options }) => ({
    cluster: await members.revokeClient(id, options),
    next: `The key of ${id} is refused from now on.`,
  }));
}

export async function keygen(
  path: string,
  flags: { readonly tls?: boolean; readonly json?: boolean },
): Promise<void> {
  const shown = await writeKey(path, flags.tls ?? false);
  const pin = shown.certificate === undefined ? '' : ` --certificate ${shown.certificate}`;
  console.log(
    flags.json
      ? JSON.stringify({ keyFile: path, ...shown }, null, 2)
      : `Wrote ${path}. Keep it here, and give an admin these options for \`xpaxos members\`:\n  --public-key ${shown.publicKey}${pin}`,
  );
}
