import { certifiedAnswer, isRead } from '../client/check-reply.ts';
import type { Cluster } from '../config/cluster.ts';
import { rosterOf } from '../config/history.ts';
import { parseCluster } from '../config/parse.ts';
import { XPaxosError } from '../errors.ts';
import type { Callback, ChunkPart, Crypto, Hash } from '../ports.ts';
import { decode, unlessMalformed, type Codec } from '../wire/codec.ts';
import { entryList } from '../wire/messages.ts';
import { epochOf, type Receipt } from '../wire/statement.ts';
import { Verifier } from '../wire/verifier.ts';
import { damaged, linked, verifierOf, type ChunkSource, type LinkedCopy } from './copy.ts';
import { BACKUP_VERSION, chained, decodeFrameHeader, FIRST_LINE, FRAME_HEADER_BYTES } from './format.ts';
import { FrameKind, MAX_FRAME_BYTES, NO_FRAMES, summary, type FrameHeader } from './format.ts';

export interface BackupFile {
  readonly name: string;
  readonly size: number;
  /** For a range within `size`. It fails only with an XPaxosError. */
  read(offset: number, length: number): Promise<Uint8Array>;
}

interface Frame extends FrameHeader {
  /** Of the payload. */
  readonly offset: number;
}

async function checkFirstLine(file: BackupFile): Promise<void> {
  const line = String.fromCharCode(...(await file.read(0, Math.min(file.size, FIRST_LINE.length))));
  const version = /^xpaxos backup (\d+)\n/.exec(line)?.[1];
  if (version === String(BACKUP_VERSION)) return;
  if (version === undefined)
    throw new XPaxosError('DATA_CORRUPT', `${file.name} is not a backup, or its beginning is damaged.`);
  throw new XPaxosError(
    'UNSUPPORTED_VERSION',
    `${file.name} has backup format ${version}, and this release reads ${BACKUP_VERSION}. Upgrade xpaxos.`,
  );
}

/** Reads the headers alone. The last is that of the summary. */
async function scan(file: BackupFile): Promise<Frame[]> {
  const frames: Frame[] = [];
  let end = FIRST_LINE.length;
  while (frames.at(-1)?.kind !== FrameKind.summary) {
    const offset = end + FRAME_HEADER_BYTES;
    const header = offset <= file.size && decodeFrameHeader(await file.read(end, FRAME_HEADER_BYTES));
    if (!header || offset + header.length > file.size)
      throw damaged(file, `it ends before the frame at byte ${end} does`);
    if (header.length > MAX_FRAME_BYTES || !Object.values<number>(FrameKind).includes(header.kind))
      throw damaged(file, `no frame begins at byte ${end}`);
    frames.push({ ...header, offset });
    end = offset + header.length;
  }
  if (end < file.size) throw damaged(file, `it goes on beyond its end at byte ${end}`);
  return frames;
}

async function readFrame<T>(file: BackupFile, frame: Frame, codec: Codec<T>, crypto: Crypto): Promise<T> {
  const payload = await file.read(frame.offset, frame.length);
  const value = crypto.hash(payload) === frame.hash && unlessMalformed(() => decode(codec, payload, crypto));
  if (!value) throw damaged(file, `the frame at byte ${frame.offset - FRAME_HEADER_BYTES} is altered`);
  return value;
}

function chunksIn(file: BackupFile, frames: ReadonlyMap<Hash, Frame>): ChunkSource {
  const read = async (hash: Hash, part?: ChunkPart): Promise<Uint8Array | undefined> => {
    const frame = frames.get(hash);
    const { offset, length } = part ?? { offset: 0, length: frame?.length ?? 0 };
    return frame && offset + length <= frame.length ? file.read(frame.offset + offset, length) : undefined;
  };
  const answer = <T>(reading: Promise<T>, done: Callback<T>): void =>
    void reading.then(done, (error: unknown) => done(error as XPaxosError));
  return {
    getChunk: (hash, done) => answer(read(hash), done),
    getChunkParts: (parts, done) => answer(Promise.all(parts.map((part) => read(part.hash, part))), done),
  };
}

/** Whoever can write a backup can make one that agrees with itself. Only a cluster file from elsewhere shows that. */
function verifierFor(file: BackupFile, own: Cluster, trusted: Cluster | undefined, crypto: Crypto): Verifier {
  const roster = rosterOf(own, crypto);
  const root = trusted ? rosterOf(trusted, crypto) : roster;
  if (root.fingerprint === roster.fingerprint) return new Verifier(root, crypto).follow(roster.successions);
  throw new XPaxosError(
    'WRONG_CLUSTER',
    own.id === root.cluster.id
      ? `${file.name} names other ids, keys or limits than the cluster file does. One of the two was altered.`
      : `${file.name} is a backup of cluster ${own.id}, but the cluster file is for ${root.cluster.id}. Give the file that it was taken with.`,
  );
}

/** A backup takes only a checkpoint that the voters of its own time stand behind, not keys that had been thrown out. */
function wereSeated(latest: Verifier, votes: Receipt, receipt: Receipt): boolean {
  for (let epoch = Math.max(epochOf(votes), epochOf(receipt)); epoch <= latest.roster.epoch; epoch++)
    if (latest.at(epoch)!.areEnoughSeated(votes.statements)) return true;
  return false;
}

/** Checks all but the chunks, which are checked as they are read. */
export async function openBackup(
  file: BackupFile,
  trusted: Cluster | undefined,
  crypto: Crypto,
): Promise<LinkedCopy> {
  await checkFirstLine(file);
  const frames = await scan(file);
  const { checkpoint, reply, ...told } = await readFrame(file, frames.pop()!, summary, crypto);
  if (frames.reduce((before, frame) => chained(crypto, before, frame), NO_FRAMES) !== told.frames)
    throw damaged(file, 'its frames are not those that its summary names');

  const own = parseCluster(told.cluster, crypto, `The cluster file in ${file.name}`);
  const verifier = verifierFor(file, own, trusted, crypto);
  const signers = isRead(reply) ? undefined : verifierOf(verifier, reply.receipt);
  const answer = signers && certifiedAnswer(signers, reply);
  if (answer?.type !== 'executed') throw damaged(file, 'the replicas did not sign its receipt');
  if (checkpoint && !verifier.checkpoint(checkpoint))
    throw damaged(file, 'the replicas did not sign its checkpoint');
  if (checkpoint && !wereSeated(verifier, checkpoint.votes, reply.receipt))
    throw damaged(file, 'too few of those who signed its checkpoint were still voters');

  const ofKind = (wanted: number): Frame[] => frames.filter(({ kind }) => kind === wanted);
  const chunks = new Map(ofKind(FrameKind.chunk).map((frame) => [frame.hash, frame]));
  const copy = await linked({
    name: file.name,
    replica: undefined,
    verifier,
    machine: answer.machine.name,
    checkpoint,
    receipt: reply.receipt,
    chunks: chunksIn(file, chunks),
    otherChunks: [...chunks.keys()],
    async *entries() {
      for (const frame of ofKind(FrameKind.entries).reverse())
        yield* (await readFrame(file, frame, entryList, crypto)).toReversed();
    },
  });
  if (copy.end.position > copy.final)
    throw damaged(file, `the replicas did not sign entry ${copy.end.position}`);
  return copy;
}
