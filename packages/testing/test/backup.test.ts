import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { backup, verifyCopy } from 'xpaxos';
import { memoryCluster } from 'xpaxos/testing';
import { checkChunks, openBackup } from '@xpaxos/core/backup';
import { decodeMessage, encodeMessage, makeEntry, makeManifest, parentOf } from '@xpaxos/core/internal';
import { nativeCrypto } from '@xpaxos/crypto';
import { altering, appendEach, runningLog, scratch } from './backup-support.ts';

function backupThrough(cluster, to, alter, options = {}) {
  const admin = cluster.client('admin');
  return backup({ ...admin, transport: altering(admin.transport, alter), to, ...options });
}

/** Appends until a backup has entries beyond its checkpoint. */
async function backupWithEntries(cluster, log, path) {
  for (let round = 0; ; round++) {
    const taken = await backup({ ...cluster.client('admin'), to: path(`whole-${round}`) });
    if (taken.checkpoint < taken.position) return taken;
    await appendEach(log, 1, `more-${round}`);
  }
}

function flipped(bytes, at, bit = 0) {
  const copy = new Uint8Array(bytes);
  copy[at] ^= 1 << bit;
  return copy;
}

const LIES = {
  'alters chunks': (part) => (part.type === 'chunk' ? { ...part, chunk: flipped(part.chunk, 0) } : part),
  'alters entries': (part) => {
    const forged = (entry) => makeEntry(nativeCrypto, parentOf(entry), entry.time + 1, entry.bundles);
    return part.type === 'entries' ? { ...part, entries: part.entries.map(forged) } : part;
  },
  'claims a later checkpoint': (part) => {
    if (part.type !== 'checkpoint') return part;
    const manifest = makeManifest(nativeCrypto, { ...part.checkpoint.manifest, position: 1e6 });
    return { ...part, checkpoint: { ...part.checkpoint, manifest } };
  },
  'claims to have no checkpoint, and gives nothing': (part) =>
    part.type === 'checkpoint' ? { ...part, checkpoint: undefined } : undefined,
  'falls silent': (part) => (part.type === 'checkpoint' ? part : null),
};

test('a backup gets round the replica that it asks first, whatever that one does', async () => {
  const path = scratch();
  const { cluster, log } = await runningLog();
  await appendEach(log, 40);
  for (const [name, lie] of Object.entries(LIES)) {
    let liar;
    // A backup that ends at a checkpoint asks for no entries.
    for (let round = 0; liar === undefined; round++) {
      expect(round, name).toBeLessThan(10);
      const from = path(`${name} ${round}`);
      await backupThrough(cluster, from, (replica, part) => {
        const told = replica === (liar ?? replica) ? lie(part) : part;
        if (told !== part) liar = replica;
        return told;
      });
      expect((await verifyCopy({ from, cluster: cluster.cluster })).records, name).toEqual({
        first: 1,
        last: 40,
      });
    }
  }

  const before = readdirSync(path());
  const hopeless = backupThrough(cluster, path('none'), (_, part) => LIES['alters chunks'](part), {
    timeoutMs: 800,
  });
  await expect(hopeless).rejects.toMatchObject({
    code: 'TIMEOUT',
    message: expect.stringContaining('no replica has given'),
  });
  expect(readdirSync(path())).toEqual(before);
});

test('a slow backup keeps its checkpoint while the cluster trims all that it holds', async () => {
  const path = scratch();
  const { cluster, log } = await runningLog({ deltaMs: 500 });
  await appendEach(log, 100);
  let [offers, movingOn] = [0, undefined];
  await backupThrough(cluster, path('slow'), async (_, part) => {
    if (part.type === 'checkpoint') offers++;
    if (part.type === 'chunk')
      await (movingOn ??= log.trim({ before: 101 }).then(() => appendEach(log, 60, 'b')));
    return part;
  });
  expect(offers).toBe(3);
  expect((await verifyCopy({ from: path('slow') })).records).toEqual({ first: 1, last: 100 });
});

test('a backup whose entries are compacted meanwhile turns to a later checkpoint', async () => {
  const path = scratch();
  const { cluster, log } = await runningLog({ deltaMs: 100 });
  let [movingOn, hasMovedOn] = [undefined, false];
  const taken = await backupThrough(cluster, path('late'), async (_, part) => {
    if (part.type !== 'checkpoint' || hasMovedOn) return part;
    await (movingOn ??= appendEach(log, 30));
    hasMovedOn = true;
    // A first checkpoint may fall on the backup's own no-op, and would then need no entries.
    return { ...part, checkpoint: undefined };
  });
  expect(taken.checkpoint).toBe(taken.position);
  expect((await verifyCopy({ from: path('late') })).records.last).toBeGreaterThan(10);
});

test('every changed byte of a backup is caught, and every cut', async () => {
  const path = scratch();
  const { cluster, log } = await runningLog({ replicas: 1 });
  for (let at = 0; at < 8; at++) await log.append('x'.repeat(at === 0 ? 2048 : 1));
  const taken = await backupWithEntries(cluster, log, path);
  const whole = readFileSync(taken.path);
  const verdict = async (bytes) => {
    const read = async (offset, length) => bytes.subarray(offset, offset + length);
    try {
      return await checkChunks(
        await openBackup({ name: 'it', size: bytes.length, read }, undefined, crypto),
        {},
      );
    } catch (error) {
      return error.code;
    }
  };
  // Signatures only add to what is refused here, and would take most of the time.
  const crypto = { ...nativeCrypto, verify: () => true, isValidKey: () => true };
  expect(await verdict(whole)).toBeGreaterThan(2);
  const verdicts = new Set([await verdict(Buffer.concat([whole, Buffer.alloc(1)]))]);
  for (let at = 0; at < whole.length; at++) {
    verdicts.add(await verdict(flipped(whole, at, at % 8))).add(await verdict(whole.subarray(0, at)));
  }
  verdicts.delete('UNSUPPORTED_VERSION');
  expect([...verdicts]).toEqual(['DATA_CORRUPT']);

  writeFileSync(path('newer'), Buffer.from(whole).fill('2', 14, 15));
  await expect(verifyCopy({ from: path('newer') })).rejects.toThrow(/format 2.*Upgrade xpaxos/);
});

test('a backup that was altered with care fails by its signatures, or against the cluster file', async () => {
  const path = scratch();
  const { cluster, log } = await runningLog({ replicas: 1 });
  await appendEach(log, 10);
  const taken = await backupWithEntries(cluster, log, path);
  const whole = readFileSync(taken.path);
  let start = 16;
  while (whole[start] !== 3) start += 37 + whole.readUInt32LE(start + 1);
  const verifyWith = (find, replace, options = {}) => {
    const summary = whole.subarray(start + 37).toString('latin1');
    const payload = Buffer.from(summary.replace(find, replace), 'latin1');
    const hash = Buffer.from(nativeCrypto.hash(payload), 'hex');
    writeFileSync(path('forged'), Buffer.concat([whole.subarray(0, start + 5), hash, payload]));
    return verifyCopy({ from: path('forged'), ...options });
  };
  const signatureOf = (kind) => new RegExp(`(${kind} [ \\da-f]+? )[\\da-f]{128}`);
  await expect(verifyWith(signatureOf('RESULT'), `$1${'0'.repeat(128)}`)).rejects.toThrow(
    'not sign its receipt',
  );
  await expect(verifyWith(signatureOf('CHECKPOINT'), `$1${'0'.repeat(128)}`)).rejects.toThrow(
    'not sign its checkpoint',
  );
  const intruder = [cluster.cluster.clients[1].publicKey, memoryCluster().cluster.clients[1].publicKey];
  await expect(verifyWith(...intruder, { cluster: cluster.cluster })).rejects.toThrow(
    'One of the two was altered',
  );
  await expect(verifyCopy({ from: taken.path, cluster: memoryCluster().cluster })).rejects.toMatchObject({
    code: 'WRONG_CLUSTER',
  });
});

test('a backup needs an admin, holds no secret key, and leaves nothing behind unless it is whole', async () => {
  const path = scratch();
  const { cluster, log } = await runningLog();
  await appendEach(log, 10);
  const to = path('backup');
  await expect(backup({ ...cluster.client(), to })).rejects.toMatchObject({ code: 'UNAUTHORIZED' });
  await expect(backup({ ...cluster.client('admin'), to, too: 1 })).rejects.toThrow('no option "too"');
  await expect(backup({ ...cluster.client('admin'), to: path('no/such') })).rejects.toMatchObject({
    code: 'BAD_CONFIG',
  });
  const stop = new AbortController();
  const onProgress = () => {
    expect(readdirSync(path())).not.toContain('backup');
    stop.abort();
  };
  await expect(
    backup({ ...cluster.client('admin'), to, signal: stop.signal, onProgress }),
  ).rejects.toMatchObject({
    code: 'ABORTED',
    message: expect.stringContaining('nothing was written'),
  });
  expect(readdirSync(path())).toEqual([]);

  const { bytes } = await backup({ ...cluster.client('admin'), to });
  await expect(backup({ ...cluster.client('admin'), to })).rejects.toThrow('never overwrites');
  expect(readdirSync(path())).toEqual(['backup']);
  expect([statSync(to).size, statSync(to).mode & 0o777]).toEqual([bytes, 0o600]);
  const content = readFileSync(to);
  for (const id of [...cluster.ids, 'admin', 'client']) {
    const { secretKey } = cluster.client(id).key;
    expect(content.includes(secretKey) || content.includes(Buffer.from(secretKey, 'hex'))).toBe(false);
  }
});

test('a replica gives the parts of a backup to no other key', async () => {
  const { cluster } = await runningLog({ replicas: 1 });
  const partFor = async (id) => {
    const { transport, key } = cluster.client(id);
    const signer = nativeCrypto.signer(key.secretKey);
    const options = { cluster: cluster.cluster, crypto: nativeCrypto, signer, maxFrameBytes: 2 ** 20 };
    const answer = await new Promise((resolve) => {
      void transport.start(options, {
        opened: (link) =>
          link.send(encodeMessage({ type: 'want-backup', id: 1, want: { type: 'checkpoint' } })),
        received(_, frame) {
          const message = decodeMessage(frame, nativeCrypto);
          if (message.type === 'backup-part') resolve(message);
        },
        drained() {},
      });
    });
    await transport.close();
    return answer.part?.type;
  };
  expect([await partFor('admin'), await partFor('client'), await partFor('r0')]).toEqual([
    'checkpoint',
    undefined,
    undefined,
  ]);
});
