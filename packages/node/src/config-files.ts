import { closeSync, openSync, readSync } from 'node:fs';
import { badConfig, messageOf, parseCluster, parseKey } from '@xpaxos/core';
import type { Cluster, ClusterFile, Crypto, Key, KeyFile } from '@xpaxos/core';

/** The path of a cluster file, or its parsed content. */
export type ClusterSource = string | URL | ClusterFile;
/** The path of a key file, its parsed content, or `env:NAME` for a variable that holds its text. */
export type KeySource = string | URL | KeyFile;

/** Fits the longest history of the largest cluster. */
const MAX_FILE_BYTES = 32 * 2 ** 20;
const PIECE_BYTES = 2 ** 16;

// The size is not asked first, because a key may come through a pipe.
function readAtMost(path: string | URL, limit: number): Buffer {
  const pieces: Buffer[] = [];
  const file = openSync(path, 'r');
  try {
    for (let length = 0, read = 1; length < limit && read > 0; length += read) {
      const piece = Buffer.alloc(PIECE_BYTES);
      read = readSync(file, piece);
      pieces.push(piece.subarray(0, read));
    }
    return Buffer.concat(pieces);
  } finally {
    closeSync(file);
  }
}

function readText(path: string | URL, source: string): string {
  let bytes: Buffer;
  try {
    bytes = readAtMost(path, MAX_FILE_BYTES + 1);
  } catch (error) {
    throw badConfig(
      source,
      `it cannot be read (${messageOf(error)}). Give the path of a file that \`xpaxos init\` wrote`,
    );
  }
  if (bytes.length > MAX_FILE_BYTES) throw badConfig(source, 'it is larger than 32 MiB. Check the path');
  return bytes.toString('utf8');
}

function load<Parsed>(
  option: 'cluster' | 'key',
  given: ClusterSource | KeySource | undefined,
  parse: (input: unknown, source: string) => Parsed,
): Parsed {
  const optionName = `The "${option}" option`;
  if (given === undefined) throw badConfig(optionName, `it is missing. Give the path of the ${option} file`);
  if (typeof given !== 'string' && !(given instanceof URL)) return parse(given, optionName);
  if (String(given).trimStart().startsWith('{')) {
    throw badConfig(optionName, 'it is JSON text. Give the path of the file, or the parsed object');
  }
  const source = `The ${option} file ${String(given)}`;
  return parse(readText(given, source), source);
}

export function loadCluster(cluster: ClusterSource, crypto: Crypto): Cluster {
  return load('cluster', cluster, (input, source) => parseCluster(input, crypto, source));
}

function keyFromEnvironment(name: string): Key {
  // A shell may have put the variable's value where its name was meant.
  if (!/^[a-z_]\w*$/i.test(name)) {
    throw badConfig('The "key" option', 'no name follows "env:". Write it as env:XPAXOS_KEY, without a $');
  }
  const source = `The environment variable ${name}`;
  const text = process.env[name]?.trim();
  if (!text) throw badConfig(source, 'it is not set. Set it to the text of a key file');
  return parseKey(/^[0-9a-f]+$/i.test(text) ? { version: 1, secretKey: text } : text, source);
}

export function loadKey(key: KeySource): Key {
  if (typeof key === 'string' && key.startsWith('env:')) return keyFromEnvironment(key.slice('env:'.length));
  return load('key', key, parseKey);
}
