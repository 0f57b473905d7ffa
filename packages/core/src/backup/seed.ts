import type { Cluster } from '../config/cluster.ts';
import { Roster } from '../config/roster.ts';
import { invariant, XPaxosError } from '../errors.ts';
import type { AnyMachine } from '../machine/define-machine.ts';
import type { Extent, Signer, Storage } from '../ports.ts';
import { DurableState } from '../protocol/durable-state.ts';
import { FIRST_VIEW } from '../protocol/groups.ts';
import { identify } from '../runtime/identity.ts';
import type { Manifest } from '../wire/checkpoint.ts';
import { encodeRecord, type LogRecord } from '../wire/records.ts';
import { foundingHead, toCertificate, type Claim, type Receipt } from '../wire/statement.ts';
import { Verifier } from '../wire/verifier.ts';
import { chunksOf, readChunk, type LinkedCopy } from './copy.ts';
import { Replay, type ReplayOptions } from './replay.ts';
import { forEach, settled } from './task.ts';

export interface SeedOptions extends Omit<ReplayOptions, 'scratch'> {
  readonly cluster: Cluster;
  /** In the order of the cluster file. The storages are empty, and the caller closes them. */
  readonly replicas: readonly { readonly signer: Signer; readonly storage: Storage }[];
}

/** For each replica, the records of a cluster whose first view began at a stable checkpoint. */
function foundingRecords(
  verifier: Verifier,
  signers: readonly Signer[],
  machine: AnyMachine,
  manifest: Manifest,
): LogRecord[][] {
  const { roster, crypto } = verifier;
  const identities = signers.map(({ publicKey }) => identify(roster, publicKey, machine, crypto));
  const founders = identities.map(({ directory }) => directory);
  const { position, head } = manifest;
  const signed = (kind: Claim['kind'], digest: string): Receipt => {
    const claim = { kind, view: FIRST_VIEW, position, head, digest, startView: 0 };
    return toCertificate(
      roster.group(FIRST_VIEW).members.map((index) => verifier.sign(signers[index]!, index, claim)),
    );
  };
  const start = { ...signed('CONFIRM', foundingHead(crypto, founders)), founders };
  const checkpoint = { manifest, votes: signed('CHECKPOINT', manifest.digest) };
  invariant(
    verifier.start(start) && verifier.checkpoint(checkpoint),
    'a restored cluster is not signed as it must be',
  );
  return identities.map((identity) => {
    const state = Object.assign(new DurableState(), { identity, start });
    return [{ type: 'identity', identity }, state.restate(checkpoint, manifest)];
  });
}

/** Replays a copy, and gives its state to every replica of a new cluster. Gives the replayed state. */
export async function seed(copy: LinkedCopy, options: SeedOptions): Promise<Replay> {
  if (copy.end.position === 0) {
    throw new XPaxosError(
      'BAD_CONFIG',
      `${copy.name} holds no entries. Give another copy, or use "xpaxos init".`,
    );
  }
  const { cluster, replicas } = options;
  const { crypto } = copy.verifier;
  const storages = replicas.map(({ storage }) => storage);
  const replay = new Replay(copy, { ...options, scratch: storages[0]! });
  for (const storage of storages) await storage.open(() => invariant(false, 'restored into used storage'));
  const manifest = await replay.firstCheckpoint(await replay.run());

  const source = { ...copy, chunks: replay.chunks };
  const needed = await chunksOf(source, manifest);
  await forEach(options, 'writing chunks', [...needed], async (hash) => {
    const chunk = await readChunk(source, hash);
    const lacking = storages.slice(replay.chunks.written.has(hash) ? 1 : 0);
    await Promise.all(
      lacking.map((storage) => settled<undefined>((done) => storage.putChunk(hash, chunk, done))),
    );
  });
  await settled<undefined>((done) => storages[0]!.keepChunks(needed, done));

  const verifier = new Verifier(new Roster(cluster, crypto), crypto);
  const { machine } = replay.parts;
  const signers = replicas.map(({ signer }) => signer);
  for (const [index, records] of foundingRecords(verifier, signers, machine, manifest).entries()) {
    await settled<Extent[]>((done) => storages[index]!.append(records.map(encodeRecord), done));
  }
  return replay;
}
