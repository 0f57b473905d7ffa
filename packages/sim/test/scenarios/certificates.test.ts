// A receipt or a START counts only with one fitting signature from each member, and nothing else.
import { leafHash, runningHash, toCertificate, Verifier } from '@xpaxos/core/internal';
import type { MessageOf, Statement } from '@xpaxos/core/internal';
import { describe, expect, test } from 'vitest';
import { Stage } from './script/stage.ts';

/** What the same replica would sign at another time or place. */
type Elsewhere = (statement: Statement, changes: Partial<Statement>) => Statement;
type Splice = (liars: Statement, honest: Statement, elsewhere: Elsewhere) => Statement[];

const junk = ({ line, ...statement }: Statement) => ({
  ...statement,
  line: line.slice(0, -128) + 'a'.repeat(128),
});
const from = (changes: (honest: Statement) => Partial<Statement>): Splice => {
  return (liars, honest, elsewhere) => [liars, elsewhere(honest, changes(honest))];
};

const SPLICES: Record<string, Splice> = {
  'a signature from another view of the same group': from(({ view }) => ({ view: view + 3 })),
  'a signature for another position': from(({ position }) => ({ position: position + 1 })),
  'a signature for another head': from(() => ({ head: 'e'.repeat(64) })),
  'a signature for another digest': from(() => ({ digest: 'e'.repeat(64) })),
  'a signature of another kind': from(() => ({ kind: 'COMMIT' })),
  'a signature from another epoch': from(({ epoch }) => ({ epoch: epoch + 1 })),
  'a signature from another cluster': from(() => ({ cluster: 'c'.repeat(32) })),
  'a signature of a replica outside the group': from(() => ({ signer: 2 })),
  'one signer twice': (liars) => [liars, liars],
  'one signer alone': (liars) => [liars],
  'a junk signature in place of one': (liars, honest) => [liars, junk(honest)],
  'a junk signature beside a full set': (liars, honest) => [liars, honest, junk(honest)],
};

function spliced(stage: Stage, statements: readonly Statement[], splice: Splice) {
  const { roster, cluster, crypto, replicaKeys } = stage.world;
  const elsewhere: Elsewhere = (statement, changes) => {
    const { cluster: id, epoch, signer, ...claim } = { ...statement, ...changes };
    const other = Object.assign(Object.create(roster), { epoch, cluster: { ...cluster, id } });
    return new Verifier(other, crypto).sign(replicaKeys[signer]!, signer, claim);
  };
  const [liars, honest] = statements.toSorted((a, b) => a.signer - b.signer);
  return toCertificate(splice(liars!, honest!, elsewhere));
}

// Each test ends by handing over the true one, which shows that only the splice was in the way.
describe.each(Object.entries(SPLICES))('with %s', (_name, splice) => {
  test('a receipt moves neither a replica nor a client', () => {
    const stage = Stage.open({ signatures: 'ed25519' });
    const liar = stage.corrupt(0);
    stage.drop({ to: 2, type: 'entries' });
    stage.drop({ type: 'reply' });
    const call = stage.begin('second');
    const reply = stage.next({ from: 0, type: 'reply' });
    const entries = [liar.host.state!.log.find(reply.receipt)!.cached!];
    const offer = (receipt: typeof reply.receipt) => {
      liar.tell([2], { type: 'entries', receipt, entries });
      stage.send(liar.host, [stage.client], { ...reply, receipt });
      stage.wait(0.2);
      return { replica: stage.host(2).runtime!.appliedPosition === receipt.position, client: !!call.value };
    };
    expect(offer(spliced(stage, reply.receipt.statements, splice))).toEqual({
      replica: false,
      client: false,
    });
    expect(offer(reply.receipt)).toEqual({ replica: true, client: true });
  });

  test('a START is not adopted', () => {
    const stage = new Stage({ signatures: 'ed25519' });
    stage.drop({ to: 2, type: 'start' });
    const { start } = stage.next({ from: 0, type: 'start' });
    const liar = stage.corrupt(0);
    const adopts = (offered: typeof start) => {
      liar.tell([2], { type: 'start', start: offered });
      stage.wait(0.2);
      return stage.host(2).state!.start !== undefined;
    };
    expect(adopts({ ...start, ...spliced(stage, start.statements, splice) })).toBe(false);
    expect(adopts(start)).toBe(true);
  });
});

test('a liar cannot certify an entry by signing it twice', () => {
  const stage = Stage.open();
  const liar = stage.takeOver(0);
  const call = stage.begin('second');
  const { entry } = liar.prepare([stage.next({ type: 'request' }).bundle]);
  const result = liar.sign('RESULT', 1, entry, 'd'.repeat(64));
  liar.tell([2], { type: 'entries', receipt: toCertificate([result, result]), entries: [entry] });
  expect(stage.finish(call)).toBe('first second');
  stage.settle();
});

/** The primary answers the client's second call with the result of its first. */
function answerFalsely(stage: Stage, cover: (reply: MessageOf<'reply'>) => MessageOf<'reply'>) {
  const { answer } = stage.sent({ type: 'reply' }).at(-1)!;
  stage.rewrite({ from: 0, type: 'reply' }, (reply) => [cover({ ...reply, answer })]);
  expect(stage.write('second')).toBe('first second');
}

test('a client refuses a false answer that comes with a true receipt', () => {
  const stage = Stage.open();
  stage.corrupt(0);
  answerFalsely(stage, (reply) => reply);
});

test('a client refuses a false answer whose receipt only the primary signed', () => {
  const stage = Stage.open();
  const { crypto } = stage.world;
  const liar = stage.corrupt(0);
  answerFalsely(stage, (reply) => {
    const { previous, receipt, bundle, answer } = reply;
    const digest = runningHash(crypto, previous, receipt.head, leafHash(crypto, bundle, answer));
    return { ...reply, path: [], receipt: toCertificate([liar.sign('RESULT', 1, receipt, digest)]) };
  });
});
