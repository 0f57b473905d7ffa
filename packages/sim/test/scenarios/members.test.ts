// A change of members loses nothing, whoever crashes or lies while it is made.
import { makeEntry, makeManifest, NONE, toCertificate, Verifier } from '@xpaxos/core/internal';
import { expect, test } from 'vitest';
import {
  doctored,
  expectWhole,
  idle,
  KIB,
  manifestOf,
  OFTEN,
  openCheckpointed,
  passCheckpoints,
  stableAt,
} from './script/checkpoints.ts';
import { changeTo, propose, reconfigure, sealed } from './script/members.ts';
import { readThrough } from './script/reads.ts';
import { Stage } from './script/stage.ts';

const epochsOf = (stage: Stage) => stage.replicas.map(({ state }) => state?.epoch);

test('every replica is replaced in turn, and a client with the first file follows', () => {
  const stage = openCheckpointed();
  const before = stage.query('text');
  for (const [voters, incoming, outgoing] of [
    ['r1 r2', 'r3', 'r0'],
    ['r2 r3', 'r4', 'r1'],
    ['r3 r4', 'r5', 'r2'],
  ]) {
    reconfigure(stage, `${outgoing} ${voters}`, incoming);
    stage.begin(incoming);
    reconfigure(stage, `${voters} ${incoming}`, outgoing);
    reconfigure(stage, `${voters} ${incoming}`);
  }
  expect(expectWhole(stage)).toBe(`${before} r3 r4 r5 last`);
  expect(stage.hosts.map(({ stoppedBy }) => stoppedBy?.code).join()).toBe('REMOVED,REMOVED,REMOVED,,,');
});

test('a view that inherits a change makes it final', () => [3, 5, 7].forEach(inheritChange));

function inheritChange(replicas: number) {
  const stage = Stage.open({ replicas });
  const ids = stage.replicas.map(({ id }) => id);
  const made = propose(stage, changeTo(stage, ids.toReversed().join(' ')));
  stage.next({ from: 0, type: 'prepare' }, ({ entry }) => entry.bundles[0]?.change !== undefined);
  stage.powerOff(0);
  expect(made()).toBe('made');
  expect(stage.world.roster.origin!.succession.receipt.view).toBe(2);
  expect(stage.write('second')).toBe('first second');
}

test('a follower that has voted for a change signs no more reads', () => {
  const stage = Stage.open({ liars: [0] });
  const [r0, r1, r2] = stage.replicas;
  const [liar, writer] = [stage.corrupt(0), stage.addClient()];
  const made = propose(stage, changeTo(stage, 'r0 r2 r1'));
  // The reader and r1 hear nothing of the new epoch for a while, which for r1 is less than Δ.
  const releases = [
    stage.rewrite({ from: r0, to: r1 }, (message) => (message.type === 'prepare' ? [message] : [])),
    stage.hold({ from: r2, to: r1 }),
    stage.hold({ to: stage.client }),
  ];
  stage.world.scheduler.after(0.95 * stage.world.delta, () => releases.forEach((release) => release()));
  made();
  stage.write('second', writer);
  expect(r1.state!.epoch).toBe(0);
  expect(readThrough(stage, liar, r1.replica, 'text', {}, 'first')).toBe('first second');
});

test('a replica that missed a change is told before a liar can start a view with it', () => {
  const stage = Stage.open({ liars: [0] });
  const [r0, , r2] = stage.replicas;
  const liar = stage.corrupt(0);
  stage.drop({ to: r2, type: 'entries' });
  stage.drop({ from: r0, to: r2, type: 'epochs' });
  stage.drop({ from: r0, to: r2, type: 'hello' });
  propose(stage, changeTo(stage, 'r0 r1 r2', 'r3'))();
  stage.write('second');
  liar.takeOver();
  liar.suspect(1);
  stage.wait(8);
  expect(r2.state!.epoch, 'the epoch of r2').toBe(1);
});

test('a follower accepts no entry after a change', () => {
  const stage = Stage.open({ liars: [0] });
  const liar = stage.takeOver(0);
  liar.propose([1], [sealed(stage, changeTo(stage, 'r2 r1 r0'))]);
  liar.propose([1], []);
  stage.runUntil(() => stage.world.roster.epoch === 1, 'the change is never made');
  expect(stage.write('second')).toBe('first second');
});

test('a tail is cut after a change', () => {
  const stage = Stage.open({ liars: [0] });
  const liar = stage.takeOver(0);
  const change = liar.propose([1], [sealed(stage, changeTo(stage, 'r2 r1 r0'))]);
  liar.reports({ tail: [change, liar.prepare([])] });
  stage.wait(0.2);
  liar.suspect(1);
  stage.runUntil(() => stage.world.roster.epoch === 1, 'the change is never made');
  expect(stage.write('second')).toBe('first second');
});

test.each<[string, (stage: Stage) => Parameters<typeof makeEntry>[3]]>([
  [
    'a change that no admin signed is refused',
    (stage) => [sealed(stage, changeTo(stage, 'r2 r1 r0'), stage.client.signer)],
  ],
  [
    'a change of another epoch is refused',
    (stage) => [sealed(stage, { ...changeTo(stage, 'r2 r1 r0'), epoch: 1 })],
  ],
  [
    'a change that seats a stranger is refused',
    (stage) => [sealed(stage, changeTo(stage, 'r0 r1 r3', 'r2'))],
  ],
  ['a change that drops a voter is refused', (stage) => [sealed(stage, changeTo(stage, 'r0', 'r1'))]],
  ['a change to an even number is refused', (stage) => [sealed(stage, changeTo(stage, 'r0 r1', 'r2'))]],
  [
    'a change beside another is refused',
    (stage) => ['r2 r1 r0', 'r1 r2 r0'].map((ids) => sealed(stage, changeTo(stage, ids))),
  ],
])('%s', (_, bundlesFor) => {
  const stage = Stage.open({ liars: [0] });
  stage.takeOver(0).propose([1], bundlesFor(stage));
  expect(stage.write('second')).toBe('first second');
  expect(stage.world.roster.epoch, 'the epoch').toBe(0);
  expect(stage.noted(1, 'suspected')[0].complaint.reason).toBe('bad-bundle');
});

test('of two changes to one epoch, one is made and the other is told so', () => {
  const stage = Stage.open();
  const changes = [changeTo(stage, 'r1 r2 r0'), changeTo(stage, 'r2 r0 r1')];
  const outcomes = changes.map((change) => propose(stage, change));
  expect(outcomes.map((outcome) => outcome())).toEqual(['made', 'CONFLICT']);
  expectWhole(stage);
  expect(epochsOf(stage)).toEqual([1, 1, 1]);
});

test('a dead replica costs a change no wait', () => {
  const stage = Stage.open();
  stage.crash(2);
  const made = propose(stage, changeTo(stage, 'r1 r0 r2'));
  const began = stage.world.scheduler.now;
  made();
  stage.write('second');
  expect(stage.world.scheduler.now - began).toBeLessThan(stage.world.delta);
});

test('a standby cannot make a checkpoint stable', () => {
  const stage = openCheckpointed();
  reconfigure(stage, 'r0 r1 r2', 'r3');
  const { roster, crypto, replicaKeys } = stage.world;
  const { manifest } = stage.host(0).state!.checkpoint!;
  const claim = { ...manifest, kind: 'CHECKPOINT', view: 1, startView: 0 } as const;
  const votesOf = (...signers: number[]) =>
    toCertificate(
      signers.map((signer) => new Verifier(roster, crypto).sign(replicaKeys[signer], signer, claim)),
    );
  const verifier = new Verifier(roster, crypto);
  expect([votesOf(0, 2), votesOf(0, 3)].map((votes) => verifier.checkpointVotes(votes))).toEqual([
    true,
    false,
  ]);
});

/** The only voter of an earlier epoch signs a doctored copy of its checkpoint, and offers that from then on. */
function forgeAsFounder(stage: Stage, at = {}) {
  const { crypto, roster } = stage.world;
  const [r0] = stage.replicas;
  const manifest = manifestOf(stage, 0)!;
  const chunk = doctored(r0.disk.chunks.get(manifest.chunks.at(-1)!)!);
  const chunks = manifest.chunks.with(-1, crypto.hash(chunk));
  const forged = makeManifest(crypto, { ...manifest, ...at, chunks });
  const claim = { ...forged, kind: 'CHECKPOINT', view: 1, startView: 0 } as const;
  const votes = toCertificate([
    new Verifier(roster.atPosition(forged.position), crypto).sign(r0.signer, 0, claim),
  ]);
  stage.referee.byzantine.add(0);
  stage.rewrite({ from: r0, type: 'chunk' }, (message) => [{ ...message, chunk: message.chunk ?? chunk }]);
  stage.rewrite({ from: r0, type: 'checkpoint' }, (message) => [
    { ...message, checkpoint: { manifest: forged, votes } },
  ]);
}

test('a founder that once was the only voter cannot pass off a checkpoint of that time', () => {
  const stage = Stage.open({ checkpointBytes: 96 * KIB, replicas: 1 });
  passCheckpoints(stage, 2);
  reconfigure(stage, 'r0', 'r1 r2');
  reconfigure(stage, 'r0 r1 r2');
  stage.wait(2);
  forgeAsFounder(stage);
  const honest = [1, 2].map((from) => stage.hold({ from, type: 'checkpoint' }));
  stage.world.scheduler.after(12 * stage.world.delta, () => honest.forEach((release) => release()));
  reconfigure(stage, 'r0 r1 r2', 'r3');
  expectWhole(stage);
});

/** r2 comes back behind a checkpoint, and r0 has forged one just after it. */
function openWithLaterForgery(prepare: (stage: Stage) => void = () => undefined) {
  const stage = Stage.open({ checkpointBytes: 96 * KIB, replicas: 1 });
  reconfigure(stage, 'r0', 'r1 r2');
  stage.powerOff(2);
  prepare(stage);
  passCheckpoints(stage, 2);
  idle(stage);
  propose(stage, changeTo(stage, 'r0 r1 r2'))();
  stage.wait(2);
  const checkpoint = stage.host(0).state!.checkpoint!;
  const position = checkpoint.manifest.position + 1;
  forgeAsFounder(stage, { position, head: stage.host(0).state!.log.at(position)!.head });
  stage.powerOn(2);
  return { stage, checkpoint };
}

function expectToInstall(stage: Stage, { position, digest }) {
  stage.runUntil(() => stableAt(stage, 2) >= position);
  expect(manifestOf(stage, 2)!.digest, 'the checkpoint of r2').toBe(digest);
  expectWhole(stage);
}

test('nor can it slip a later one into a long transfer to a voter', () => {
  const {
    stage,
    checkpoint: { manifest },
  } = openWithLaterForgery();
  const release = stage.rewrite({ to: 2, type: 'chunk' }, (message) =>
    message.hash === manifest.chunks.at(-1) ? [] : [message],
  );
  stage.wait(28);
  release();
  expectToInstall(stage, manifest);
});

test('a last resort that is under way gives way to a checkpoint that is trusted', () => {
  const { stage, checkpoint } = openWithLaterForgery();
  const [offers, chunks] = (['checkpoint', 'chunk'] as const).map((type) =>
    stage.drop({ from: type === 'chunk' ? undefined : 1, to: 2, type }),
  );
  stage.wait(2);
  // Offered once by the liar, the true one is no news later.
  stage.send(stage.host(0), [stage.host(2)], { type: 'checkpoint', checkpoint, isNeeded: false });
  const isComing = ({ manifest }) => manifest?.position === checkpoint.manifest.position + 1;
  stage.runUntil(() => stage.noted(2, 'transfer').some(isComing));
  offers();
  stage.wait(2);
  chunks();
  expectToInstall(stage, checkpoint.manifest);
});

test('nor is it installed once a peer has given the log', () => {
  // With no stable checkpoint, r1 keeps its whole log.
  const { stage, checkpoint } = openWithLaterForgery((stage) => {
    stage.drop({ from: 0, to: 1, type: 'checkpoint' });
    stage.rewrite({ type: 'statement' }, (message) =>
      message.statement.kind === 'CHECKPOINT' ? [] : [message],
    );
  });
  const entries = stage.drop({ from: 1, to: 2, type: 'entries' });
  const chunks = stage.drop({ to: 2, type: 'chunk' });
  const forged = checkpoint.manifest.position + 1;
  stage.runUntil(() => stage.noted(2, 'transfer').some(({ manifest }) => manifest?.position === forged));
  entries();
  stage.runUntil(() => stage.host(2).state!.log.length > forged);
  chunks();
  stage.wait(12);
  expect(stableAt(stage, 2), 'the checkpoint of r2').not.toBe(forged);
});

test('a better checkpoint is waited for only while a peer offers it', () => [true, false].forEach(endOffer));

function endOffer(byCrash: boolean) {
  const stage = Stage.open({ ...OFTEN, replicas: 1 });
  reconfigure(stage, 'r0', 'r1 r2');
  stage.powerOff(2);
  passCheckpoints(stage, 1);
  let offered = stage.host(0).state!.checkpoint!;
  passCheckpoints(stage, 2);
  const claim = { ...offered.manifest, kind: 'CHECKPOINT', view: 1, startView: 0 } as const;
  const vote = () =>
    new Verifier(stage.world.roster, stage.world.crypto).sign(stage.host(1).signer, 1, claim);
  stage.referee.byzantine.add(1);
  stage.rewrite({ from: 1, type: 'statement' }, (message) =>
    message.statement.kind === 'CHECKPOINT' ? [] : [message],
  );
  stage.rewrite({ from: 1, type: 'checkpoint' }, (message) => [
    { type: 'statement', statement: vote() },
    { ...message, checkpoint: offered, isNeeded: false },
  ]);
  stage.drop({ from: 1, type: 'chunk' });
  propose(stage, changeTo(stage, 'r0 r1 r2'))();
  stage.powerOn(2);
  stage.wait(40);
  expect(stableAt(stage, 2)).toBeLessThan(offered.manifest.position);
  expect(stage.noted(2, 'transfer').map(({ manifest }) => manifest?.digest)).toContain(
    offered.manifest.digest,
  );
  if (byCrash) stage.crash(1);
  else offered = stage.host(0).state!.checkpoint!;
  stage.runUntil(() => stableAt(stage, 2) === stableAt(stage, 0));
}

test('a cluster grows although only its old voter has the latest checkpoint', () => {
  const stage = Stage.open({ ...OFTEN, replicas: 1 });
  reconfigure(stage, 'r0', 'r1 r2');
  for (const standby of [1, 2]) stage.powerOff(standby);
  passCheckpoints(stage, 2);
  propose(stage, changeTo(stage, 'r0 r1 r2'))();
  for (const voter of [1, 2]) stage.powerOn(voter);
  expectWhole(stage);
});

test('a checkpoint that was trusted before the cluster grew is still trusted after', () => {
  const stage = Stage.open({ ...OFTEN, replicas: 1 });
  reconfigure(stage, 'r0', 'r1 r2');
  const stopDropping = stage.drop({ type: 'entries' });
  passCheckpoints(stage, 2);
  stage.wait(2);
  propose(stage, changeTo(stage, 'r0 r1 r2'))();
  stopDropping();
  expectWhole(stage);
});

test('a voter that is behind catches up although a liar never signs the checkpoint again', () => {
  const stage = Stage.open({ ...OFTEN, replicas: 1 });
  reconfigure(stage, 'r0', 'r1 r2');
  stage.crash(2);
  passCheckpoints(stage, 2);
  stage.rewrite({ from: 1, type: 'statement' }, (message) =>
    message.statement.kind === 'CHECKPOINT' ? [] : [message],
  );
  stage.drop({ from: 1, type: 'checkpoint' });
  propose(stage, changeTo(stage, 'r0 r1 r2'))();
  const text = stage.write('second');
  stage.crash(1);
  stage.host(2).start();
  expect(stage.write('third')).toBe(`${text} third`);
});

test('so it does when the liar lets no view start, and it asks only in its own views', () => {
  const stage = Stage.open({ ...OFTEN, replicas: 1 });
  reconfigure(stage, 'r0', 'r1 r2');
  stage.crash(2);
  passCheckpoints(stage, 2);
  stage.referee.byzantine.add(1);
  stage.rewrite({ from: 1 }, (message) =>
    ['hello', 'heartbeat', 'view', 'report'].includes(message.type) ? [message] : [],
  );
  propose(stage, changeTo(stage, 'r0 r1 r2'))();
  stage.host(2).start();
  stage.runUntil(() => stableAt(stage, 2) === stableAt(stage, 0));
  expect(stage.write('second')).toMatch(/^first more .* second$/);
});

test('a vote for a checkpoint that nobody has stops nobody', () => {
  const stage = Stage.open({ liars: [2] });
  reconfigure(stage, 'r0 r1 r2');
  const liar = stage.corrupt(2);
  liar.tell('everyone', {
    type: 'statement',
    statement: liar.sign('CHECKPOINT', 1, { position: 0, head: NONE }),
  });
  expect(stage.write('second')).toBe('first second');
});

test('a new replica catches up from a checkpoint whose first signers have all left', () => {
  const stage = openCheckpointed();
  passCheckpoints(stage, 1);
  const { position } = stage.host(0).state!.checkpoint!.manifest;
  // No later checkpoint becomes stable.
  stage.rewrite({ type: 'statement' }, (message) =>
    message.statement.kind === 'CHECKPOINT' && message.statement.position > position ? [] : [message],
  );
  reconfigure(stage, 'r0 r1 r2', 'r3 r4 r5');
  reconfigure(stage, 'r3 r4 r5', 'r0 r1 r2');
  reconfigure(stage, 'r3 r4 r5', 'r6');
  expect(stage.host(3).state!.checkpoint!.manifest.position).toBe(position);
});

test('a liar stays excluded in the next epoch, and cannot go on adding evidence about the last', () => {
  const stage = Stage.open({ liars: [2] });
  const liar = stage.corrupt(2);
  const equivocation = (view: number) => {
    const [signed, other] = ['a', 'b'].map((digit) =>
      liar.sign('COMMIT', view, { position: 9, head: digit.repeat(64) }, NONE),
    );
    return { type: 'equivocation', signed, other } as const;
  };
  liar.tell('everyone', { type: 'faults', evidence: [equivocation(1)], pardons: [] });
  stage.wait(1);
  reconfigure(stage, 'r2 r0 r1');
  expect(stage.world.roster.group(stage.view).members, 'the members').not.toContain(liar.host.replica);
  liar.tell('everyone', { type: 'faults', evidence: [2, 3, 4].map(equivocation), pardons: [] });
  stage.wait(1);
  const filed = stage.host(1).disk.records.filter((record) => Buffer.from(record).includes('equivocation'));
  expect(filed.length, 'the records of evidence').toBe(1);
});
