import { messageOf, XPaxosError } from '@xpaxos/core';
import type { Callback, ChunkPart, ErrorCode, Extent, Hash, Storage } from '@xpaxos/core';
import { hashOf } from './bytes.ts';
import { demand, type Referee } from './check.ts';

/** A place for data, such as a directory or a table, that starts empty. */
export interface StorageSubject {
  /** A new adapter on that same place, not yet opened. */
  storage(): Storage;
}

export interface Replayed {
  readonly hasSetAside: boolean;
  /** Copies made during the replay. */
  readonly records: Uint8Array[];
  readonly extents: Extent[];
}

/** One adapter behind promises. Every call checks how its callback is made. */
export class StorageProbe {
  readonly storage: Storage;
  /** How many callbacks are still owed. */
  callsUnderWay = 0;
  readonly #referee: Referee;

  constructor(storage: Storage, referee: Referee) {
    this.storage = storage;
    this.#referee = referee;
    referee.afterwards(() => this.close());
  }

  async open(replay?: (record: Uint8Array) => void): Promise<Replayed> {
    const records: Uint8Array[] = [];
    const extents: Extent[] = [];
    const opening = this.storage.open((record, { offset, length }) => {
      records.push(new Uint8Array(record));
      extents.push({ offset, length });
      replay?.(record);
    });
    const { hasSetAside } = await this.#referee.within('open to finish', opening);
    return { hasSetAside, records, extents };
  }

  async failToOpen(code: ErrorCode): Promise<void> {
    const error = await this.open().then(
      () => 'it succeeded',
      (thrown: unknown) => thrown,
    );
    const isExpected = error instanceof XPaxosError && error.code === code;
    demand(isExpected, `open should fail with an XPaxosError of code ${code}, but: ${messageOf(error)}`);
  }

  async close(): Promise<void> {
    await this.#referee.within('close to finish', this.storage.close());
  }

  async setAside(): Promise<void> {
    await this.#referee.within('setAside to finish', this.storage.setAside());
  }

  discardSetAside(): Promise<undefined> {
    return this.#call('discardSetAside', (done) => this.storage.discardSetAside(done));
  }

  append(...records: Uint8Array[]): Promise<Extent[]> {
    return this.appendParts(records.map((record) => [record]));
  }

  /** One append for each record. */
  async appendEach(records: readonly Uint8Array[]): Promise<Extent[]> {
    const extents: Extent[] = [];
    for (const record of records) extents.push(...(await this.append(record)));
    return extents;
  }

  async appendParts(records: readonly (readonly Uint8Array[])[]): Promise<Extent[]> {
    const extents = await this.#call<Extent[]>('append', (done) => this.storage.append(records, done));
    demand(extents.length === records.length, 'append must give one extent for each record');
    return extents.map(({ offset, length }) => ({ offset, length }));
  }

  read(extents: readonly Extent[]): Promise<(Uint8Array | undefined)[]> {
    return this.#call('read', (done) => this.storage.read(extents, done));
  }

  dropBefore(offset: number): Promise<undefined> {
    return this.#call('dropBefore', (done) => this.storage.dropBefore(offset, done));
  }

  /** `inCallback` runs inside the adapter's own call of `done`. */
  put(chunk: Uint8Array, hash: Hash = hashOf(chunk), inCallback?: () => void): Promise<undefined> {
    return this.#call('putChunk', (done) =>
      this.storage.putChunk(hash, chunk, (error) => {
        done(error);
        inCallback?.();
      }),
    );
  }

  async putAll(chunks: readonly Uint8Array[]): Promise<void> {
    await Promise.all(chunks.map((chunk) => this.put(chunk)));
  }

  /** What is stored under the hash of each. */
  getAll(chunks: readonly Uint8Array[]): Promise<(Uint8Array | undefined)[]> {
    const get = (chunk: Uint8Array): Promise<Uint8Array | undefined> =>
      this.#call('getChunk', (done) => this.storage.getChunk(hashOf(chunk), done));
    return Promise.all(chunks.map(get));
  }

  getParts(parts: readonly ChunkPart[]): Promise<(Uint8Array | undefined)[]> {
    return this.#call('getChunkParts', (done) => this.storage.getChunkParts(parts, done));
  }

  keep(chunks: readonly Uint8Array[]): Promise<undefined> {
    return this.#call('keepChunks', (done) => this.storage.keepChunks(new Set(chunks.map(hashOf)), done));
  }

  #call<T>(method: string, start: (done: Callback<T>) => void): Promise<T> {
    const answer = new Promise<T>((resolve, reject) => {
      let hasReturned = false;
      let answers = 0;
      this.callsUnderWay++;
      start((result) => {
        this.#referee.note(hasReturned, `${method} called back before it had returned`);
        this.#referee.note(++answers === 1, `${method} called back twice`);
        this.callsUnderWay--;
        if (result instanceof Error) reject(new Error(`${method} failed: ${result.message}`));
        else resolve(result);
      });
      hasReturned = true;
    });
    return this.#referee.within(`${method} to call back`, answer);
  }
}

/** Makes probes on one subject. */
export class StorageRig {
  readonly #subject: StorageSubject;
  readonly #referee: Referee;

  constructor(subject: StorageSubject, referee: Referee) {
    this.#subject = subject;
    this.#referee = referee;
  }

  unopened(): StorageProbe {
    return new StorageProbe(this.#subject.storage(), this.#referee);
  }

  async opened(): Promise<StorageProbe> {
    const probe = this.unopened();
    await probe.open();
    return probe;
  }

  /** Goes on with a new adapter, so that nothing is carried over in the old one's memory. */
  async restart(old: StorageProbe): Promise<[StorageProbe, Replayed]> {
    await old.close();
    const probe = this.unopened();
    return [probe, await probe.open()];
  }
}

export type StorageScripts<Subject = StorageSubject> = Record<
  string,
  (rig: StorageRig, subject: Subject) => Promise<void>
>;
