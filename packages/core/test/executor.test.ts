import { expect, test } from 'vitest';
import { Rejection } from '../src/errors.ts';
import { defineMachine } from '../src/machine/define-machine.ts';
import { emptyTables, Executor } from '../src/machine/executor.ts';
import { logMachine } from '../src/machine/log-machine.ts';
import { decodeResults, encodeOperation, OperationKind, ResultKind } from '../src/machine/operations.ts';
import { MAX_SESSIONS_PER_KEY } from '../src/machine/sessions.ts';
import { stateKindOf } from '../src/machine/state-kind.ts';
import { sealBundle, type Bundle, type BundleContents } from '../src/wire/bundle.ts';
import { decode } from '../src/wire/codec.ts';
import { makeEntry } from '../src/wire/entry.ts';
import { pack } from '../src/wire/msgpack.ts';
import { answer } from '../src/wire/results.ts';
import { Tag } from '../src/wire/values-format.ts';
import { clusterOf, crypto, MemoryPages } from './fixtures.ts';

const WINDOW = 64 * 1024;
const LARGE = 40 * 1024;
const { roster, clientKeys } = clusterOf(3, { windowBytes: WINDOW, maxOperationBytes: 48 * 1024 });

const machine = defineMachine({
  name: 'test',
  initial: () => ({ value: 0 }),
  commands: {
    add: (state) => ++state.value,
    addAndReturn: (state, bytes: number) => ++state.value && new Uint8Array(bytes),
    addAndReject(state) {
      state.value++;
      throw new Rejection('NO', state);
    },
    rejectWithoutText() {
      throw new Rejection(Object.create(null), undefined, 'No code.');
    },
    addAndReturnFunction: (state) => ++state.value && (() => 1),
  },
});

const call = (name: string, argument?: unknown) => encodeOperation(OperationKind.command, name, argument);

function start(running = machine) {
  const parts = {
    machine: running,
    roster,
    crypto,
    pages: new MemoryPages(4096),
    onFailure: () => undefined,
  };
  const thawed = { at: undefined, ...emptyTables(parts), state: stateKindOf(parts).initial() };
  const executor = new Executor(thawed, parts);
  let tip = { position: 0, head: '0'.repeat(64) };
  const apply = (...bundles: Bundle[]) => {
    const work = executor.execute((tip = makeEntry(crypto, tip, 0, bundles)));
    for (;;) {
      const step = work.next();
      if (step.done) return step.value.answers.map((encoded) => decode(answer, encoded, crypto));
    }
  };
  const open = (number: number, signer = clientKeys[0]) => {
    const nonce = number.toString(16).padStart(32, '0');
    const seal = (fields: Partial<BundleContents>) => {
      const blank = {
        key: signer.publicKey,
        nonce,
        kind: 'open',
        session: '',
        first: 0,
        acknowledged: 0,
      } as const;
      return sealBundle({ ...blank, operations: [], ...fields }, roster.cluster.id, signer, crypto);
    };
    const [opened] = apply(seal({}));
    const session = opened?.type === 'opened' ? opened.session : '';
    return (first: number, ...operations: Uint8Array[]) =>
      seal({ kind: 'calls', session, first, operations });
  };
  const results = (bundle: Bundle) => {
    const [answered] = apply(bundle);
    return answered?.type === 'executed' ? decodeResults(answered.results) : answered?.type;
  };
  return { apply, open, results };
}

test('a repeat gets the first results, and a bundle out of turn waits', () => {
  const { open, results } = start();
  const bundle = open(1);
  expect(results(bundle(1, call('add')))).toBe('deferred');
  expect(results(bundle(0, call('add')))).toEqual([[ResultKind.returned, 1]]);
  expect(results(bundle(0, call('add'), call('add')))).toEqual([[ResultKind.returned, 1]]);
  expect(results(bundle(1, call('add')))).toEqual([[ResultKind.returned, 2]]);
});

test('a command that rejects, or whose result cannot be sent, changes nothing', () => {
  const { open, results } = start();
  const failing = [
    call('addAndReject'),
    call('addAndReturnFunction'),
    call('addAndReturn', WINDOW),
    call('toString'),
  ];
  expect(results(open(1)(0, ...failing, call('add')))).toEqual([
    [ResultKind.rejected, 'NO', { value: 1 }],
    [ResultKind.failed],
    [ResultKind.tooLarge],
    [ResultKind.unknownName],
    [ResultKind.returned, 1],
  ]);
});

test('nothing is read after a malformed operation', () => {
  const { open, results } = start();
  expect(results(open(1)(0, call('add'), Uint8Array.of(0xc1), call('add')))).toEqual([
    [ResultKind.returned, 1],
    [ResultKind.unknownName],
    [ResultKind.unknownName],
  ]);
});

test('one key gets about a window of results in an entry, and takes none from another key', () => {
  const { apply, open } = start();
  const sessions = [open(1), open(2), open(3), open(4, clientKeys[1])];
  const answers = apply(...sessions.map((bundle) => bundle(0, call('addAndReturn', LARGE))));
  expect(answers.map(({ type }) => type)).toEqual(['executed', 'executed', 'deferred', 'executed']);
});

test('an idle session outlives the results that it holds', () => {
  const { open, results } = start();
  const idle = open(0);
  results(idle(0, call('addAndReturn', LARGE)));
  for (let number = 1; number <= 20; number++) results(open(number)(0, call('addAndReturn', LARGE)));
  expect(results(idle(0, call('addAndReturn', LARGE)))).toBe('stale');
  expect(results(idle(1, call('add')))).toEqual([[ResultKind.returned, 22]]);
});

test('openings alone cannot push out a session in use', () => {
  const { open, results } = start();
  const [used, unused] = [open(0), open(1)];
  results(used(0, call('add')));
  for (let number = 0; number < MAX_SESSIONS_PER_KEY; number++) open(number + 2);
  expect(results(used(1, call('add')))).toEqual([[ResultKind.returned, 2]]);
  expect(results(unused(0, call('add')))).toBe('no-session');
});

test('a Rejection whose code is not text is a failure, which every client can put into words', () => {
  const { open, results } = start();
  expect(results(open(1)(0, call('rejectWithoutText')))).toEqual([[ResultKind.failed]]);
});

test('a log stores a record as it came, but only one that readers can decode', () => {
  const { open, results } = start(defineMachine(logMachine));
  const bundle = open(1);
  const append = (...encoded) =>
    Uint8Array.of(...pack([Tag.array, OperationKind.command, 'append', 0]).slice(0, -1), ...encoded);
  const longForSeven = [0xcd, 0, 7];
  const proof = encodeOperation(OperationKind.query, 'proof', 1);
  const [, [, [, , , stored]], refused] = results(
    bundle(0, append(...longForSeven), proof, append(...pack([Tag.set, 1, 1]))),
  );
  expect([[...stored], refused]).toEqual([longForSeven, [ResultKind.unknownName]]);
  expect(results(bundle(3, call('append', 1)))).toEqual([[ResultKind.returned, { index: 2, time: 0 }]]);
});
