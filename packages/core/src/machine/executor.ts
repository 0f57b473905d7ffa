import type { Roster } from '../config/roster.ts';
import type { Job } from '../job.ts';
import type { Crypto, Hash, PublicKey } from '../ports.ts';
import type { Bundle } from '../wire/bundle.ts';
import type { Manifest } from '../wire/checkpoint.ts';
import { encode } from '../wire/codec.ts';
import type { Entry } from '../wire/entry.ts';
import type { SparingCrypto } from '../wire/hashing.ts';
import type { ReadRequest } from '../wire/read.ts';
import { answer, leafHash, MerkleTree, NO_RESULTS, runningHash } from '../wire/results.ts';
import type { Archive } from './archive.ts';
import type { AnyMachine, Caller } from './define-machine.ts';
import { IdTable } from './ids/id-table.ts';
import type { FailureListener } from './machine-host.ts';
import type { Pages } from './pages.ts';
import type { Ran } from './runner.ts';
import { RunningMachine } from './running-machine.ts';
import { SessionTable } from './sessions.ts';
import type { HeldState, Snapshot } from './state/held-state.ts';

const WRITERS: readonly Caller['role'][] = ['client', 'admin'];

export interface Answers {
  /** One encoded answer per bundle or read. */
  readonly answers: readonly Uint8Array[];
  readonly tree: MerkleTree;
}

interface Work {
  calls: number;
  bytes: number;
}

export interface Execution extends Answers {
  readonly entry: Entry;
  /** The running hash of results, before and after. */
  readonly previous: Hash;
  readonly digest: Hash;
  /** What ran for the first time, and so no repeats or deferrals. */
  readonly work: Readonly<Work>;
  readonly ranCommands: boolean;
  /** Whether a migration ran, be it in vain. */
  readonly ranMigration: boolean;
  /** The versions before and after, if one succeeded. */
  readonly upgraded?: { readonly from: number; readonly to: number };
}

type Progress = Pick<
  Manifest,
  'position' | 'head' | 'time' | 'results' | 'commandCount' | 'machineVersion' | 'followsMigration'
>;

/** All that a checkpoint holds, fixed at one position. */
export interface Frozen {
  readonly at: Progress;
  readonly pages: readonly Hash[];
  readonly sessions: Iterable<Uint8Array>;
  readonly ids: Iterable<Uint8Array>;
  readonly state: Snapshot;
}

/** What the library itself replicates, beside the machine's state. */
export interface Tables {
  readonly sessions: SessionTable;
  readonly ids: IdTable;
}

/** A checkpoint, brought back to life. The initial state is at none. */
export interface Thawed extends Tables {
  readonly at: Manifest | undefined;
  readonly state: HeldState;
}

export interface ExecutorParts {
  readonly machine: AnyMachine;
  /** The latest known. */
  roster: Roster;
  readonly crypto: SparingCrypto;
  readonly pages: Pages;
  readonly onFailure: FailureListener;
}

export function emptyTables({ roster, crypto, pages }: ExecutorParts): Tables {
  const { windowBytes, idWindow } = roster.cluster;
  return { sessions: new SessionTable(windowBytes), ids: new IdTable(pages, crypto, idWindow) };
}

/** Applies entries in order to the tables and the machine, and answers reads between them. */
export class Executor {
  readonly machine: RunningMachine;
  private readonly parts: ExecutorParts;
  private readonly crypto: Crypto;
  private readonly sessions: SessionTable;
  private readonly ids: IdTable;
  private last: Pick<Entry, 'position' | 'head' | 'time'> | undefined;
  private digest: Hash;

  constructor(thawed: Thawed, parts: ExecutorParts) {
    const { at, sessions, ids } = thawed;
    const { crypto } = parts;
    this.parts = parts;
    this.crypto = crypto.forResults ?? crypto;
    this.machine = new RunningMachine(thawed, parts);
    this.sessions = sessions;
    this.ids = ids;
    this.last = at;
    this.digest = at?.results ?? NO_RESULTS;
  }

  /** The records of a log. */
  get history(): Archive | undefined {
    return this.machine.host.state.history;
  }

  /** All that the state refers to. */
  get pages(): Hash[] {
    return [...this.ids.hashes, ...(this.history?.hashes ?? [])];
  }

  /** Of pages that only the last checkpoint still refers to. */
  get freedBytes(): number {
    return this.ids.freedBytes + (this.history?.freedBytes ?? 0);
  }

  /** That of the next entry. */
  private get roster(): Roster {
    return this.parts.roster.atPosition((this.last?.position ?? 0) + 1);
  }

  /** Between two entries, after at least one. */
  freeze(wake: () => void, followsMigration = false): Frozen {
    const { position, head, time } = this.last!;
    const { host, id } = this.machine;
    const { commandCount } = host;
    return {
      at: {
        position,
        head,
        time,
        results: this.digest,
        commandCount,
        machineVersion: id.version,
        followsMigration,
      },
      pages: this.pages,
      sessions: this.sessions.freeze(),
      ids: this.ids.freeze(),
      state: host.state.snapshot(wake),
    };
  }

  *execute(entry: Entry): Job<Execution> {
    const { machine, roster } = this;
    const [first] = entry.bundles;
    if (first && machine.began === undefined) machine.begin(first, roster.callerOf(first.contents.key));
    const { history } = this;
    if (entry.position - 1 === roster.base?.position) this.sessions.keepOnly((key) => !!roster.callerOf(key));
    const { commandCount } = machine.host;
    const from = machine.id.version;
    const work = { calls: 0, bytes: 0 };
    const { answers, tree } = yield* this.answerAll(entry.bundles, (bundle, index) =>
      this.answer(bundle, entry, index, work),
    );
    this.ids.expire(entry.time);
    history?.trim(history.firstAt(entry.time));
    const previous = this.digest;
    this.last = entry;
    this.digest = runningHash(this.crypto, previous, entry.head, tree.root);
    const ranMigration = machine.attempts.at(-1)?.position === entry.position;
    const ranCommands = ranMigration || machine.host.commandCount > commandCount;
    const upgraded = machine.id.version === from ? undefined : { from, to: machine.id.version };
    return { entry, answers, tree, previous, digest: this.digest, work, ranCommands, ranMigration, upgraded };
  }

  /** Between two entries, for requests of known keys. */
  read(requests: readonly ReadRequest[], now: number): Job<Answers> {
    return this.answerAll(requests, (request) => this.answerRead(request, now));
  }

  /** Between two entries. */
  query(operations: Uint8Array, count: number, clock: number, caller: Caller): Job<Ran> {
    const now = Math.max(clock, this.last?.time ?? 0);
    return this.machine.runner.run({ operations, count, now, caller, mayCommand: false });
  }

  private *answerAll<Request extends Bundle | ReadRequest>(
    requests: readonly Request[],
    answerOne: (request: Request, index: number) => Job<Uint8Array>,
  ): Job<Answers> {
    const answers: Uint8Array[] = [];
    const leaves: Hash[] = [];
    const answerBytes = new Map<PublicKey, number>();
    for (const [index, request] of requests.entries()) {
      const { key } = request.contents;
      const spent = answerBytes.get(key) ?? 0;
      // A small entry could otherwise ask for gigabytes of results at once.
      const encoded =
        spent < this.roster.cluster.windowBytes
          ? yield* answerOne(request, index)
          : encode(answer, { type: 'deferred' });
      answerBytes.set(key, spent + encoded.length);
      answers.push(encoded);
      leaves.push(leafHash(this.crypto, request.digest, encoded));
      yield 'busy';
    }
    return { answers, tree: new MerkleTree(this.crypto, leaves) };
  }

  private *answerRead({ contents, operations }: ReadRequest, now: number): Job<Uint8Array> {
    const ran = yield* this.query(operations, contents.count, now, this.roster.callerOf(contents.key)!);
    return encode(answer, { type: 'executed', machine: this.machine.id, ...ran });
  }

  private *answer(bundle: Bundle, entry: Entry, index: number, work: Work): Job<Uint8Array> {
    const { contents, operations } = bundle;
    const { key, nonce, kind, first, acknowledged, count } = contents;
    const { sessions } = this;
    const { id: machine, runner } = this.machine;
    const caller = this.roster.callerOf(key);
    if (kind === 'change' || kind === 'begin') return encode(answer, { type: 'no-session' });
    if (caller && kind === 'open') {
      const { id } = sessions.open(key, nonce, `${entry.position}.${index}`);
      return encode(answer, { type: 'opened', session: id, machine });
    }
    const session = sessions.use(key, nonce, contents.session);
    if (session && kind === 'close') sessions.close(nonce, session);
    if (!caller || !session || kind === 'close') return encode(answer, { type: 'no-session' });

    sessions.acknowledge(session, acknowledged);
    if (first < session.next) {
      return session.held.find((held) => held.first === first)?.encoded ?? encode(answer, { type: 'stale' });
    }
    if (machine.version > (contents.version ?? Infinity))
      return encode(answer, { type: 'outdated', machine });
    if (first > session.next || sessions.isFull(session)) return encode(answer, { type: 'deferred' });

    const mayCommand =
      caller.role === 'replica' ? this.roster.cluster.replicaCommands : WRITERS.includes(caller.role);
    const ran =
      this.machine.upgrade(bundle, caller, entry.position) ??
      (yield* runner.run({ operations, count, now: entry.time, caller, mayCommand }));
    const encoded = encode(answer, { type: 'executed', machine, ...ran });
    if (ran.count === 0) return encoded;
    sessions.hold(session, ran.count, encoded);
    work.calls += ran.count;
    work.bytes += Math.round((operations.length * ran.count) / count);
    return encoded;
  }
}
