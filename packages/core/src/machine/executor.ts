import { concatBytes } from '@noble/hashes/utils.js';
import type { Roster } from '../config/roster.ts';
import type { Crypto, Hash, PublicKey } from '../ports.ts';
import type { Bundle } from '../wire/bundle.ts';
import type { Manifest } from '../wire/checkpoint.ts';
import { encode } from '../wire/codec.ts';
import type { Entry } from '../wire/entry.ts';
import { RESULT_BYTES_PER_BUNDLE } from '../wire/limits.ts';
import { Documents } from '../wire/msgpack.ts';
import { answer, leafHash, MerkleTree, NO_RESULTS, runningHash, type MachineId } from '../wire/results.ts';
import type { AnyMachine } from './define-machine.ts';
import { MachineHost, type FailureListener } from './machine-host.ts';
import type { SessionTable } from './sessions.ts';
import type { HeldState, Snapshot } from './state/held-state.ts';

export interface Execution {
  readonly entry: Entry;
  /** One encoded answer per bundle. */
  readonly answers: readonly Uint8Array[];
  readonly tree: MerkleTree;
  /** The running hash of results, before and after. */
  readonly previous: Hash;
  readonly digest: Hash;
}

/** Work that may be paused at each `yield`. */
export type Work<T> = Generator<undefined, T, undefined>;

const OPERATIONS_PER_PAUSE = 32;

type Progress = Pick<Manifest, 'position' | 'head' | 'time' | 'results' | 'commandCount'>;

/** All that a checkpoint holds, fixed at one position. */
export interface Frozen {
  readonly at: Progress;
  readonly sessions: Iterable<Uint8Array>;
  readonly state: Snapshot;
}

/** The same, brought back to life. The initial state is at no checkpoint. */
export interface Thawed {
  readonly at: Manifest | undefined;
  readonly sessions: SessionTable;
  readonly state: HeldState;
}

export interface ExecutorParts {
  readonly machine: AnyMachine;
  readonly roster: Roster;
  readonly crypto: Crypto;
  readonly onFailure: FailureListener;
}

/** Applies entries in order to the session table and the machine. */
export class Executor {
  private readonly roster: Roster;
  private readonly crypto: Crypto;
  private readonly machine: MachineId;
  private readonly host: MachineHost;
  private readonly sessions: SessionTable;
  private last: Entry | undefined;
  private digest: Hash;
  /** Where the results of the bundle in hand gather. */
  private results: Uint8Array = new Uint8Array();

  constructor({ at, sessions, state }: Thawed, { machine, roster, crypto, onFailure }: ExecutorParts) {
    this.roster = roster;
    this.crypto = crypto;
    this.machine = { name: machine.name, version: machine.version };
    this.host = new MachineHost(
      machine,
      state,
      at?.commandCount ?? 0,
      roster.cluster.maxOperationBytes,
      onFailure,
    );
    this.sessions = sessions;
    this.digest = at?.results ?? NO_RESULTS;
  }

  /** Between two entries, after at least one. */
  freeze(wake: () => void): Frozen {
    const { position, head, time } = this.last!;
    const at = { position, head, time, results: this.digest, commandCount: this.host.commandCount };
    return { at, sessions: this.sessions.freeze(), state: this.host.state.snapshot(wake) };
  }

  *execute(entry: Entry): Work<Execution> {
    const answers: Uint8Array[] = [];
    const leaves: Hash[] = [];
    const answerBytes = new Map<PublicKey, number>();
    for (const [index, bundle] of entry.bundles.entries()) {
      const { key } = bundle.contents;
      const spent = answerBytes.get(key) ?? 0;
      // A small entry could otherwise ask for gigabytes of results at once.
      const encoded =
        spent < this.roster.cluster.windowBytes
          ? yield* this.answer(bundle, entry, index)
          : encode(answer, { type: 'deferred' });
      answerBytes.set(key, spent + encoded.length);
      answers.push(encoded);
      leaves.push(leafHash(this.crypto, bundle.digest, encoded));
      yield;
    }
    const tree = new MerkleTree(this.crypto, leaves);
    const previous = this.digest;
    this.last = entry;
    this.digest = runningHash(this.crypto, previous, entry.head, tree.root);
    return { entry, answers, tree, previous, digest: this.digest };
  }

  private *answer({ contents, operations }: Bundle, entry: Entry, index: number): Work<Uint8Array> {
    const { key, nonce, kind, first, acknowledged } = contents;
    const { sessions } = this;
    const caller = this.roster.callerOf(key);
    if (caller && kind === 'open') {
      const { id } = sessions.open(key, nonce, `${entry.position}.${index}`);
      return encode(answer, { type: 'opened', session: id, machine: this.machine });
    }
    const session = sessions.use(key, nonce, contents.session);
    if (session && kind === 'close') sessions.close(nonce, session);
    if (!caller || !session || kind === 'close') return encode(answer, { type: 'no-session' });

    sessions.acknowledge(session, acknowledged);
    if (first < session.next) {
      return session.held.find((held) => held.first === first)?.encoded ?? encode(answer, { type: 'stale' });
    }
    if (first > session.next || sessions.isFull(session)) return encode(answer, { type: 'deferred' });

    const documents = new Documents(operations);
    let count = 0;
    let length = 0;
    while (count < contents.count && length < RESULT_BYTES_PER_BUNDLE) {
      length = this.appendResult(length, this.host.run(documents, entry.time, caller));
      if (++count % OPERATIONS_PER_PAUSE === 0) yield;
    }
    const encoded = encode(answer, { type: 'executed', count, results: this.results.subarray(0, length) });
    if (count > 0) sessions.hold(session, count, encoded);
    return encoded;
  }

  private appendResult(offset: number, result: Uint8Array): number {
    const end = offset + result.length;
    if (end > this.results.length) this.results = concatBytes(this.results, new Uint8Array(end));
    this.results.set(result, offset);
    return end;
  }
}
