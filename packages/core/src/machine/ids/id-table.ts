import { bytesToHex, hexToBytes } from '@noble/hashes/utils.js';
import type { Job } from '../../job.ts';
import type { Crypto, Hash } from '../../ports.ts';
import { Archive } from '../archive.ts';
import { encodeResult, ResultKind, type Operation } from '../operations.ts';
import type { Pages } from '../pages.ts';
import { keyOf } from './checked-parts.ts';
import { IdIndex } from './id-index.ts';
import { RecordFinder } from './record-finder.ts';

/** Of each hash. A record is the id's, then the whole operation's, then the result. */
const KEPT_DIGITS = 32;

/** An operation's claim to its id. */
export interface Claim {
  readonly key: number;
  /** Of the id, and then of the operation. */
  readonly digests: string;
  /** The records on disk that may be of the same id. */
  stored: readonly number[] | undefined;
}

/** Remembers what each call with an id gave, for `idWindow`. It is on disk, so memory does not limit their number. */
export class IdTable {
  private readonly crypto: Crypto;
  private readonly windowMs: number;
  private readonly records: Archive;
  private readonly index: IdIndex;
  private readonly finder: RecordFinder;
  private hasRestoredRecords = false;

  constructor(pages: Pages, crypto: Crypto, windowMs: number) {
    this.crypto = crypto;
    this.windowMs = windowMs;
    this.records = new Archive(pages, { ms: windowMs });
    this.index = new IdIndex(pages, crypto);
    this.finder = new RecordFinder(pages, crypto);
  }

  get hashes(): Hash[] {
    return [...this.records.hashes, ...this.index.hashes];
  }

  get freedBytes(): number {
    return this.records.freedBytes;
  }

  /** Looks up the ids of many operations at once. The claims are good until the next call. */
  *claimsOf(operations: readonly Operation[]): Job<(Claim | undefined)[]> {
    if (!operations.some(({ once }) => once)) return [];
    yield* this.index.flushIfFull(this.records.first);
    const claims = operations.map(({ once }): Claim | undefined => {
      if (!once) return undefined;
      const [id, operation] = [this.crypto.hash(JSON.stringify(once.id)), this.crypto.hash(once.encoded)];
      const digests = id.slice(0, KEPT_DIGITS) + operation.slice(0, KEPT_DIGITS);
      return { key: keyOf(id), digests, stored: undefined };
    });
    const found = yield* this.index.findStored(
      claims.filter((claim) => claim !== undefined).map(({ key }) => key),
    );
    for (const claim of claims) if (claim) claim.stored = found.get(claim.key);
    return claims;
  }

  mayRepeat({ key, stored }: Claim): boolean {
    return (stored ?? this.index.findRecent(key)) !== undefined;
  }

  /** The encoded result for a repeat, or undefined if the id is free. */
  *recall({ key, digests, stored = [] }: Claim, now: number): Job<Uint8Array | undefined> {
    for (const index of [...stored, ...(this.index.findRecent(key) ?? [])].sort((a, b) => b - a)) {
      if (index < this.records.first) break;
      const [sealed] = this.records.sealedFrom(index, 1);
      const { time, bytes } = sealed ? yield* this.finder.find(sealed, index) : this.records.record(index);
      if (now - time > this.windowMs) break;
      const first = bytesToHex(bytes.subarray(0, KEPT_DIGITS));
      if (first === digests) return bytes.subarray(KEPT_DIGITS);
      if (first.startsWith(digests.slice(0, KEPT_DIGITS))) return encodeResult([ResultKind.idConflict]);
    }
    return undefined;
  }

  remember({ key, digests }: Claim, now: number, result: Uint8Array): void {
    this.index.add(key, this.records.append(now, hexToBytes(digests), result));
  }

  expire(now: number): void {
    const first = this.records.firstAt(now);
    if (first === this.records.first) return;
    this.records.trim(first);
    this.index.dropBefore(first);
  }

  /** As it is now, in chunks: none if no id was ever used. */
  freeze(): Uint8Array[] {
    return this.records.last === 0 ? [] : [...this.records.freeze(), ...this.index.freeze()];
  }

  /** Takes the chunks of `freeze` in order. */
  restore(chunk: Uint8Array): void {
    if (this.hasRestoredRecords) this.index.restore(chunk);
    else this.hasRestoredRecords = this.records.restore(chunk, this.crypto);
  }
}
