import { nativeCrypto as crypto } from '../../crypto/src/index.ts';
import { DEFAULT_SETTINGS, type Settings } from '../src/config/cluster.ts';
import { Roster } from '../src/config/roster.ts';
import { Verifier } from '../src/wire/verifier.ts';

export { crypto };

const keyOf = (name: string) => crypto.signer(crypto.hash(name));

/** A cluster with fixed keys and two clients. */
export function clusterOf(n: number, settings: Partial<Settings> = {}) {
  const replicaKeys = Array.from({ length: n }, (_, index) => keyOf(`r${index}`));
  const clientKeys = [keyOf('a'), keyOf('b')] as const;
  const replicas = replicaKeys.map(({ publicKey }, index) => ({
    id: `r${index}`,
    address: `r${index}:1`,
    publicKey,
  }));
  const clients = clientKeys.map(({ publicKey }, index) => ({
    id: `c${index}`,
    role: 'client' as const,
    publicKey,
  }));
  const cluster = {
    version: 1 as const,
    id: 'c'.repeat(32),
    replicas,
    clients,
    ...DEFAULT_SETTINGS,
    ...settings,
  };
  const roster = new Roster(cluster, crypto);
  return { roster, verifier: new Verifier(roster, crypto), replicaKeys, clientKeys };
}

/** Pages that are never cached, so that every use of one is counted as a trip to the disk. */
export class MemoryPages {
  stored = new Map<string, Uint8Array>();
  pageReads = 0;
  partBytes = 0;
  last: string | undefined;
  pageBytes: number;

  constructor(pageBytes: number) {
    this.pageBytes = pageBytes;
  }

  add(page: Uint8Array) {
    const hash = crypto.hash(page);
    this.stored.set(hash, page.slice());
    return hash;
  }

  peek(hash: string) {
    return hash === this.last ? this.stored.get(hash) : undefined;
  }

  *read(hash: string) {
    yield 'waiting' as const;
    this.pageReads++;
    return this.stored.get((this.last = hash))!;
  }

  *readParts(parts: readonly { hash: string; offset: number; length: number }[]) {
    yield 'waiting' as const;
    for (const { length } of parts) this.partBytes += length;
    return parts.map(({ hash, offset, length }) => this.stored.get(hash)?.slice(offset, offset + length));
  }

  *makeRoom() {}
}

export function finish<T>(job: Generator<unknown, T>) {
  for (;;) {
    const step = job.next();
    if (step.done) return step.value;
  }
}
