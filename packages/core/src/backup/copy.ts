import { XPaxosError } from '../errors.ts';
import type { Hash, Storage } from '../ports.ts';
import { listsOf, pageList, type Checkpoint, type Manifest } from '../wire/checkpoint.ts';
import { decode } from '../wire/codec.ts';
import { parentOf, type Entry } from '../wire/entry.ts';
import { epochOf, samePoint, type Point, type Receipt } from '../wire/statement.ts';
import type { Verifier } from '../wire/verifier.ts';
import { forEach, settled, type TaskOptions } from './task.ts';

export type ChunkSource = Pick<Storage, 'getChunk' | 'getChunkParts'>;

/** A cluster's data at rest, in a backup or a data directory. Its signatures have been checked. */
export interface Copy {
  readonly name: string;
  /** Whose data directory it is. Undefined for a backup. */
  readonly replica: string | undefined;
  /** For the latest epoch known, which may have begun after the copy's end. */
  readonly verifier: Verifier;
  /** Its name. */
  readonly machine: string;
  readonly checkpoint: Checkpoint | undefined;
  /** The latest. A data directory may go on beyond it. */
  readonly receipt: Receipt | undefined;
  readonly chunks: ChunkSource;
  /** Must be sound, though the checkpoint may not need them. */
  readonly otherChunks: readonly Hash[];
  /** In rising order. They may begin before the checkpoint. */
  entries(): AsyncIterable<Entry>;
}

/** A copy whose entries are known to lead from its checkpoint through its receipt. */
export interface LinkedCopy extends Copy {
  readonly end: Point & { readonly time: number };
  /** Entries up to here are known to be final. */
  readonly final: number;
  readonly entryCount: number;
}

export function damaged({ name }: Pick<Copy, 'name'>, what: string): XPaxosError {
  return new XPaxosError('DATA_CORRUPT', `${name} is damaged: ${what}.`);
}

/** The voters of a past epoch have no say about what came after it. */
export function verifierOf(latest: Verifier, receipt: Receipt): Verifier | undefined {
  const epoch = epochOf(receipt);
  return latest.roster.atPosition(receipt.position).epoch <= epoch ? latest.at(epoch) : undefined;
}

/** By any epoch since the last receipt, since a log may end in what an epoch before its latest left unfinished. */
function isSigned({ verifier, receipt }: Copy, entry: Entry): boolean {
  for (let epoch = verifier.roster.epoch; epoch >= (receipt ? epochOf(receipt) : 0); epoch--)
    if (verifier.at(epoch)!.bundlesOf(entry)) return true;
  return false;
}

export async function linked(copy: Copy): Promise<LinkedCopy> {
  const { receipt } = copy;
  const manifest = copy.checkpoint?.manifest;
  const final = Math.max(receipt?.position ?? 0, manifest?.position ?? 0);
  let last: Entry | undefined;
  let end: LinkedCopy['end'] | undefined = manifest;
  let entryCount = 0;
  for await (const entry of copy.entries()) {
    const isNew = entry.position > (manifest?.position ?? 0);
    const parents = [last, isNew ? end : undefined];
    const follows =
      parents.every((parent) => !parent || samePoint(parent, parentOf(entry))) &&
      (end !== undefined || entry.position === 1);
    if (!follows) throw damaged(copy, `entry ${entry.position} does not follow from what comes before it`);
    if (entry.position === receipt?.position && entry.head !== receipt.head)
      throw damaged(copy, `entry ${entry.position} is not the one that the replicas signed`);
    if (entry.position > final && !isSigned(copy, entry))
      throw damaged(copy, `entry ${entry.position} holds calls that no caller signed`);
    if (isNew) end = entry;
    last = entry;
    entryCount++;
  }
  const { position, head, time } = end ?? { position: 0, head: '', time: 0 };
  if (position < final) throw damaged(copy, `its entries end at ${position}, and not at ${final}`);
  return { ...copy, end: { position, head, time }, final, entryCount };
}

export async function readChunk(
  from: Pick<Copy, 'name' | 'verifier' | 'chunks'>,
  hash: Hash,
): Promise<Uint8Array> {
  const chunk = await settled<Uint8Array | undefined>((done) => from.chunks.getChunk(hash, done));
  if (chunk && from.verifier.crypto.hash(chunk) === hash) return chunk;
  throw damagedChunk(from, hash);
}

export function damagedChunk(copy: Pick<Copy, 'name'>, hash: Hash): XPaxosError {
  return damaged(copy, `the chunk ${hash} is missing or altered`);
}

/** Its own chunks and the pages that they list. */
export async function chunksOf(
  from: Parameters<typeof readChunk>[0],
  manifest: Manifest,
): Promise<Set<Hash>> {
  const hashes = new Set(manifest.chunks);
  for (const list of listsOf(manifest)) {
    for (const page of decode(pageList, await readChunk(from, list), from.verifier.crypto)) hashes.add(page);
  }
  return hashes;
}

/** Reads every chunk, and gives their number. */
export async function checkChunks(copy: Copy, task: TaskOptions): Promise<number> {
  const needed = copy.checkpoint ? await chunksOf(copy, copy.checkpoint.manifest) : [];
  const hashes = [...new Set([...needed, ...copy.otherChunks])];
  await forEach(task, 'checking chunks', hashes, (hash) => readChunk(copy, hash));
  return hashes.length;
}
