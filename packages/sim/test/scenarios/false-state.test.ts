// A replica installs nothing that t+1 replicas have not signed, and a false offer does not hold it up.
import { makeManifest, toCertificate } from '@xpaxos/core/internal';
import { expect, test } from 'vitest';
import { doctored, expectWhole, openCheckpointed, passCheckpoints } from './script/checkpoints.ts';

/** r2 has just come back, needs a checkpoint, and for now is told of one only by the liar r0. */
function openBehind() {
  const stage = openCheckpointed();
  stage.powerOff(2);
  passCheckpoints(stage, 2);
  stage.powerOn(2);
  const liar = stage.corrupt(0);
  const honest = stage.hold({ from: 1, to: 2, type: 'checkpoint' });
  return { stage, liar, honest, stable: liar.host.state!.checkpoint! };
}

type Behind = ReturnType<typeof openBehind>;

/** A checkpoint of another diary, whose chunks the liar is ready to serve. */
function forge({ stage, liar, stable: { manifest } }: Behind, position = manifest.position) {
  const { crypto } = stage.world;
  const { chunks } = liar.host.disk;
  const chunk = doctored(chunks.get(manifest.chunks.at(-1)!)!);
  chunks.set(crypto.hash(chunk), chunk);
  const forged = makeManifest(crypto, {
    ...manifest,
    position,
    chunks: manifest.chunks.with(-1, crypto.hash(chunk)),
  });
  // Statements cannot name a position of sixteen digits.
  const point = { ...forged, position: Math.min(position, 10 ** 15 - 1) };
  return { manifest: forged, vote: liar.sign('CHECKPOINT', 1, point, forged.digest) };
}

function expectRefused({ stage, honest }: Behind, checkpoint: Behind['stable']) {
  stage.rewrite({ from: 0, to: 2, type: 'checkpoint' }, (message) => [{ ...message, checkpoint }]);
  stage.next({ from: 0, to: 2, type: 'checkpoint' }, ({ isNeeded }) => isNeeded);
  stage.wait(1);
  const transfers = stage.noted(2, 'transfer');
  honest();
  expectWhole(stage);
  expect(transfers).toEqual([]);
  expect(stage.view).toBe(1);
}

test('a liar cannot make a checkpoint stable by signing it twice', () => {
  const behind = openBehind();
  const { manifest, vote } = forge(behind);
  const again = behind.liar.sign('CHECKPOINT', 2, manifest, manifest.digest);
  expectRefused(behind, { manifest, votes: toCertificate([vote, again]) });
});

test('a checkpoint with one vote is refused', () => {
  const behind = openBehind();
  const { manifest, vote } = forge(behind);
  expectRefused(behind, { manifest, votes: toCertificate([vote]) });
});

test('a false checkpoint with the votes for the true one is refused', () => {
  const behind = openBehind();
  expectRefused(behind, { manifest: forge(behind).manifest, votes: behind.stable.votes });
});

test("a liar's vote does not count together with another's vote for the true checkpoint", () => {
  const behind = openBehind();
  const { manifest, vote } = forge(behind);
  const other = behind.stable.votes.statements.find(({ signer }) => signer !== 0)!;
  expectRefused(behind, { manifest, votes: toCertificate([vote, other]) });
});

test.each([10 ** 15 - 1, Number.MAX_SAFE_INTEGER])('a checkpoint at position %d is refused', (position) => {
  const behind = openBehind();
  const { manifest, vote } = forge(behind, position);
  behind.liar.tell([1, 2], { type: 'statement', statement: vote });
  expectRefused(behind, { manifest, votes: toCertificate([vote, vote]) });
});

test('a false chunk under a true hash is not installed', () => {
  const { stage, honest, stable } = openBehind();
  const release = stage.hold({ from: 1, to: 2, type: 'chunk' });
  stage.rewrite({ from: 0, type: 'chunk' }, (message) => [{ ...message, chunk: doctored(message.chunk!) }]);
  honest();
  stage.next({ from: 0, type: 'chunk' }, ({ hash }) => hash === stable.manifest.chunks.at(-1));
  stage.wait(1);
  release();
  expectWhole(stage);
});

test('a peer that claims the highest view and position there are changes nothing', () => {
  const { stage, liar, honest, stable } = openBehind();
  const most = Number.MAX_SAFE_INTEGER;
  honest();
  stage.rewrite({ from: 0, type: 'heartbeat' }, (heartbeat) => [
    { ...heartbeat, view: most, startView: most, receipted: most, checkpointed: most },
    { type: 'fetch', from: { position: most, head: stable.manifest.head }, above: 0 },
  ]);
  stage.wait(0.5);
  // r0 is the primary of this view too.
  liar.suspect(10 ** 14);
  expectWhole(stage);
  expect([1, 2].map((replica) => stage.host(replica).state!.view)).toEqual([1, 1]);
});
