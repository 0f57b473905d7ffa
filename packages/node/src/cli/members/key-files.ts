import { existsSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, XPaxosError, type ReplicaKey } from '@xpaxos/core';
import { nativeCrypto } from '@xpaxos/crypto';
import { syncDirectory } from '@xpaxos/storage-fs';
import { pinIn } from '../../certificates.ts';
import { createJsonFile } from '../../cluster-directory.ts';
import { loadKey } from '../../config-files.ts';
import { generateKey } from '../../generate-key.ts';

export interface KeyFlags {
  readonly out?: string;
  readonly publicKey?: string;
  readonly certificate?: string;
}

/** The public half of a member's key, and the file with the rest unless that was made elsewhere. */
export interface MemberKey {
  readonly shown: ReplicaKey;
  readonly path?: string;
  readonly isNew?: boolean;
}

/** It is on the disk when this resolves, since a member whose key is lost cannot run. */
export async function writeKey(path: string, tls: boolean): Promise<ReplicaKey> {
  const { key, ...shown } = await generateKey({ tls });
  const created: string[] = [];
  try {
    createJsonFile(path, { content: key, mode: 0o600 }, created);
    await syncDirectory(dirname(path));
    return shown;
  } catch (error) {
    for (const each of created) rmSync(each);
    throw new XPaxosError(
      'BAD_CONFIG',
      (error as NodeJS.ErrnoException).code === 'EEXIST'
        ? `${path} already exists, and a key is never overwritten. Choose another name.`
        : `Cannot write the key file ${path} (${messageOf(error)}). Choose a place that you can write to.`,
    );
  }
}

export function readKey(path: string): ReplicaKey {
  const { secretKey, tls } = loadKey(path);
  return { publicKey: nativeCrypto.signer(secretKey).publicKey, ...(tls && { certificate: pinIn(tls) }) };
}

/**
 * A file that exists is used as it is, so that a command which is run again proposes the same key. `like` is the
 * certificate of the replica that this one takes after.
 */
export async function obtainKey(flags: KeyFlags, usualPath: string, like?: string): Promise<MemberKey> {
  const certificate = flags.certificate ?? (like === 'supplied' ? like : undefined);
  const given = certificate === undefined ? {} : { certificate };
  if (flags.publicKey !== undefined) return { shown: { publicKey: flags.publicKey, ...given } };
  if ((certificate ?? 'supplied') !== 'supplied') {
    const problem =
      'A pin goes with the key that was made with it. Give --public-key too, or leave out --certificate.';
    throw new XPaxosError('BAD_CONFIG', problem);
  }
  const path = flags.out ?? usualPath;
  const isNew = !existsSync(path);
  const made = isNew ? await writeKey(path, like !== undefined && certificate === undefined) : readKey(path);
  return { shown: { ...made, ...given }, path, isNew };
}

/** Deletes a key that was made for a change only if that change surely was not made. */
export async function discardIfRefused<T>({ path, isNew }: MemberKey, change: Promise<T>): Promise<T> {
  try {
    return await change;
  } catch (error) {
    if (path === undefined || !(error instanceof XPaxosError)) throw error;
    if (error.outcome === 'unknown') error.message += ` Keep the new key, ${path}.`;
    else if (isNew) rmSync(path);
    throw error;
  }
}
