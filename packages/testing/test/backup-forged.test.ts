import { readFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { backup, connectLog, openLog, verifyCopy, XPaxosError } from 'xpaxos';
import { memoryCluster } from 'xpaxos/testing';
import { systemClock } from '@xpaxos/core';
import { checkChunks, openBackup, openData, recordsIn, settled } from '@xpaxos/core/backup';
import {
  decode,
  encode,
  makeEntry,
  Roster,
  sealBundle,
  toCertificate,
  Verifier,
} from '@xpaxos/core/internal';
import { nativeCrypto } from '@xpaxos/crypto';
import * as format from '../../core/src/backup/format.ts';
import { entryList } from '../../core/src/wire/messages.ts';
import { encodeRecord } from '../../core/src/wire/records.ts';
import { altering, appendEach, runningLog, scratch } from './backup-support.ts';
import { closing } from './support.ts';

const signerOf = (cluster, id) => nativeCrypto.signer(cluster.client(id).key.secretKey);

/** In the first epoch, in the name of replica `index`, and with the key of `id`. */
function sign(cluster, index, claim, id = `r${index}`) {
  const verifier = new Verifier(new Roster(cluster.cluster, nativeCrypto), nativeCrypto);
  return verifier.sign(signerOf(cluster, id), index, claim);
}

/** The entry after `end`, with a bundle in the client's name that the key of `id` signed. */
function entryAfter(cluster, end, id) {
  const key = signerOf(cluster, 'client').publicKey;
  const opening = { key, nonce: '0'.repeat(32), kind: 'open', session: '', first: 0, acknowledged: 0 };
  const bundle = sealBundle(
    { ...opening, operations: [] },
    cluster.cluster.id,
    signerOf(cluster, id),
    nativeCrypto,
  );
  return makeEntry(nativeCrypto, end, end.time, [bundle]);
}

function takenApart(path) {
  const [bytes, frames] = [readFileSync(path), []];
  for (let at = format.FIRST_LINE.length; at < bytes.length;) {
    const { kind, length } = format.decodeFrameHeader(bytes.subarray(at, (at += format.FRAME_HEADER_BYTES)));
    frames.push({ kind, payload: new Uint8Array(bytes.subarray(at, (at += length))) });
  }
  return { summary: decode(format.summary, frames.pop().payload, nativeCrypto), frames };
}

/** With every hash made to fit, so that only the signatures can tell. `alter` gets each payload and its number. */
function sealed({ frames, summary }, alter = (payload) => payload) {
  const parts = [format.FIRST_LINE];
  let chain = format.NO_FRAMES;
  const add = (kind, given, number) => {
    const payload = alter(given, number);
    const header = { kind, length: payload.length, hash: nativeCrypto.hash(payload) };
    chain = format.chained(nativeCrypto, chain, header);
    parts.push(format.encodeFrameHeader(header), payload);
  };
  frames.forEach(({ kind, payload }, number) => add(kind, payload, number));
  add(format.FrameKind.summary, encode(format.summary, { ...summary, frames: chain }), frames.length);
  return Buffer.concat(parts);
}

function verifySealed(from, parts) {
  writeFileSync(from, sealed(parts));
  return verifyCopy({ from });
}

const corrupt = (words) => ({ code: 'DATA_CORRUPT', message: expect.stringContaining(words) });

test('a checkpoint that needs the vote of a replaced replica is neither taken nor verified', async () => {
  const path = scratch();
  const { cluster, log } = await runningLog({ checkpointBytes: 2 ** 18, deltaMs: 250 });
  await log.append('x'.repeat(2 ** 18));
  const { members } = await closing(connectLog(cluster.client('admin')));
  await closing(openLog(cluster.replica('r3', await members.add(cluster.newReplica('r3')))));
  await members.replace('r0', 'r3');
  const votedBy = (voters, { manifest, votes }) => {
    const { kind, view, position, head, digest, startView } = votes.statements[0];
    const claim = { kind, view, position, head, digest, startView };
    return { manifest, votes: toCertificate(voters.map((index) => sign(cluster, index, claim))) };
  };
  const take = (voters) => {
    const stop = new AbortController();
    let offers = 0;
    const admin = cluster.client('admin');
    const transport = altering(admin.transport, (_, part) => {
      // It asks the three again only if it has taken none of their offers.
      if (part.type === 'checkpoint' && ++offers > 4) stop.abort();
      return part.checkpoint ? { ...part, checkpoint: votedBy(voters, part.checkpoint) } : part;
    });
    return backup({ ...admin, transport, to: path(voters.join()), signal: stop.signal });
  };

  const taken = await take([1, 2]);
  expect(taken.checkpoint).toBeGreaterThan(0);
  await expect(take([0, 1])).rejects.toMatchObject({ code: 'ABORTED' });

  const { frames, summary } = takenApart(taken.path);
  const verifyWith = (voters) =>
    verifySealed(path('forged'), {
      frames,
      summary: { ...summary, checkpoint: votedBy(voters, summary.checkpoint) },
    });
  expect((await verifyWith([1, 2])).records).toEqual({ first: 1, last: 1 });
  await expect(verifyWith([0, 1])).rejects.toMatchObject(corrupt('were still voters'));
});

test('a backup may hold no entry beyond its receipt', async () => {
  const path = scratch();
  const { cluster } = await runningLog({ replicas: 1 });
  const taken = await backup({ ...cluster.client('admin'), to: path('backup') });
  const { frames, summary } = takenApart(taken.path);
  const verifyWith = (id) => {
    const payload = encode(entryList, [entryAfter(cluster, taken, id)]);
    return verifySealed(path('forged'), {
      frames: [{ kind: format.FrameKind.entries, payload }, ...frames],
      summary,
    });
  };
  await expect(verifyWith('client')).rejects.toMatchObject(corrupt(`not sign entry ${taken.position + 1}`));
  await expect(verifyWith('admin')).rejects.toMatchObject(corrupt('calls that no caller signed'));
});

test("the entries beyond a data directory's receipt need the signatures of the primary and the callers", async () => {
  const openWithTail = async ({ caller, primary }) => {
    const cluster = memoryCluster({ replicas: 1 });
    const log = await closing(openLog(cluster.replica('r0')));
    await log.append('a');
    await log.close();
    const using = async (use) => {
      const { storage } = cluster.replica('r0');
      return use(storage).finally(() => storage.close());
    };
    const open = (storage) => openData(storage, cluster.cluster, nativeCrypto);
    await using(async (storage) => {
      const { end, receipt } = await open(storage);
      const entry = entryAfter(cluster, end, caller);
      const claim = { kind: 'PREPARE', view: receipt.view, position: entry.position, head: entry.head };
      const prepare = sign(cluster, 0, { ...claim, digest: '-', startView: 0 }, primary);
      const records = [
        { type: 'entry', entry },
        { type: 'accept', prepare },
      ];
      await settled((done) => storage.append(records.map(encodeRecord), done));
    });
    return using(open);
  };
  const sound = await openWithTail({ caller: 'client', primary: 'r0' });
  expect(sound.end.position).toBe(sound.final + 1);
  await expect(openWithTail({ caller: 'client', primary: 'admin' })).rejects.toMatchObject(
    corrupt('on its last entries'),
  );
  await expect(openWithTail({ caller: 'admin', primary: 'r0' })).rejects.toMatchObject(
    corrupt('no caller signed'),
  );
});

test('a backup with any bytes changed or cut is refused with a code, or has the same content', async () => {
  const path = scratch();
  const { cluster, log } = await runningLog({ replicas: 1 });
  await appendEach(log, 16);
  const taken = await backup({ ...cluster.client('admin'), to: path('backup') });
  const task = { clock: systemClock(setImmediate) };
  const contentOf = async (bytes) => {
    const read = async (offset, length) => new Uint8Array(bytes.subarray(offset, offset + length));
    const copy = await openBackup({ name: 'it', size: bytes.length, read }, cluster.cluster, nativeCrypto);
    await checkChunks(copy, task);
    const records = [];
    for await (const page of recordsIn(copy, { from: 1, to: Infinity }, task)) records.push(...page);
    return { end: copy.end, machine: copy.machine, records };
  };
  const parts = takenApart(taken.path);
  const content = await contentOf(readFileSync(taken.path));
  expect(content.records).toHaveLength(16);

  const anywhere = fc.noBias(fc.nat());
  const edit = fc.record({
    at: anywhere,
    put: fc.uint8Array({ maxLength: 8 }),
    cut: fc.oneof(fc.constant('as many'), fc.nat(64), fc.constant(Infinity)),
  });
  const edited = (bytes, { at, put, cut }) => {
    const from = at % (bytes.length + 1);
    return Buffer.concat([
      bytes.subarray(0, from),
      put,
      bytes.subarray(from + (cut === 'as many' ? put.length : cut)),
    ]);
  };
  const refusals = new Set();
  const edits = fc.array(edit, { minLength: 1, maxLength: 3 });
  // With a frame's number, the edits are within it and the hashes are mended.
  const frame = fc.option(fc.nat(parts.frames.length), { freq: 3 });
  const property = fc.asyncProperty(edits, frame, async (edits, frame) => {
    const spoil = (bytes) => edits.reduce(edited, bytes);
    const bytes =
      frame === null
        ? spoil(sealed(parts))
        : sealed(parts, (payload, at) => (at === frame ? spoil(payload) : payload));
    const outcome = await contentOf(bytes).catch((error) => error);
    if (!(outcome instanceof XPaxosError)) return void expect(outcome).toEqual(content);
    expect(['DATA_CORRUPT', 'UNSUPPORTED_VERSION', 'WRONG_CLUSTER', 'BAD_CONFIG']).toContain(outcome.code);
    refusals.add(outcome.message.replace(/[\da-f]{64}|\d+/g, ''));
  });
  await fc.assert(property, { seed: 1, numRuns: 300, endOnFailure: true });
  expect(refusals.size).toBeGreaterThan(3);
});
