import type { Crypto, PublicKey } from '../ports.ts';
import { decodeRows, encodeRows, type SessionRow } from './session-rows.ts';

// Evictions are part of the results, so changing one of these changes the stored format.
export const MAX_SESSIONS_PER_KEY = 4096;
const MAX_HELD_ANSWERS = 256;
const HELD_WINDOWS_PER_KEY = 8;

interface HeldAnswer {
  readonly first: number;
  readonly end: number;
  readonly encoded: Uint8Array;
}

/** The sessions of one key, by nonce, least recently used first. */
interface Account {
  /** Opened and not yet used. Replayed openings land here, where they cannot push out a session in use. */
  readonly unused: Map<string, Session>;
  readonly used: Map<string, Session>;
  heldBytes: number;
}

export interface Session {
  /** The place of the opening bundle. A replayed opening gets another place, so old bundles never fit again. */
  readonly id: string;
  readonly account: Account;
  /** The sequence number of the next operation to execute. */
  next: number;
  /** Answers that the client has not acknowledged, in order. */
  readonly held: HeldAnswer[];
  heldBytes: number;
}

/** The replicated table that makes each operation run at most once. Every change follows from the log alone. */
export class SessionTable {
  private readonly accounts = new Map<PublicKey, Account>();
  private readonly windowBytes: number;
  private lastRestored: Session | undefined;

  constructor(windowBytes: number) {
    this.windowBytes = windowBytes;
  }

  /** A repeated opening finds the session that the first one made. */
  open(key: PublicKey, nonce: string, place: string): Session {
    const account = this.accountOf(key);
    const known = account.used.get(nonce) ?? account.unused.get(nonce);
    if (known) return known;
    const session = { id: place, account, next: 0, held: [], heldBytes: 0 };
    this.admit(account.unused, nonce, session);
    return session;
  }

  use(key: PublicKey, nonce: string, id: string): Session | undefined {
    const account = this.accounts.get(key);
    const session = account?.used.get(nonce) ?? account?.unused.get(nonce);
    if (!account || session?.id !== id) return undefined;
    if (!account.used.delete(nonce)) account.unused.delete(nonce);
    this.admit(account.used, nonce, session);
    return session;
  }

  close(nonce: string, session: Session): void {
    this.acknowledge(session, Infinity);
    if (!session.account.used.delete(nonce)) session.account.unused.delete(nonce);
  }

  keepOnly(isKept: (key: PublicKey) => boolean): void {
    for (const key of this.accounts.keys()) if (!isKept(key)) this.accounts.delete(key);
  }

  acknowledge(session: Session, below: number): void {
    while (session.held[0] && session.held[0].end <= below) {
      this.charge(session, -session.held.shift()!.encoded.length);
    }
  }

  isFull({ held, heldBytes }: Session): boolean {
    return held.length >= MAX_HELD_ANSWERS || heldBytes >= this.windowBytes;
  }

  hold(session: Session, executed: number, encoded: Uint8Array): void {
    const first = session.next;
    session.next += executed;
    this.keep(session, { first, end: session.next, encoded });
    // An idle client never acknowledges its last answer. It loses that copy, and keeps its session.
    const { account } = session;
    for (const other of account.used.values()) {
      if (other === session || account.heldBytes <= HELD_WINDOWS_PER_KEY * this.windowBytes) break;
      this.acknowledge(other, Infinity);
    }
  }

  /** The table as it is now, in chunks. Answers never change, so they need no copy. */
  freeze(): Iterable<Uint8Array> {
    const rows: SessionRow[] = [];
    for (const key of [...this.accounts.keys()].sort()) {
      const { unused, used } = this.accounts.get(key)!;
      for (const [nonce, { id, next, held }] of [...unused, ...used]) {
        rows.push({ type: 'session', key, nonce, id, isUsed: used.has(nonce), next });
        for (const answer of held) rows.push({ type: 'held', ...answer });
      }
    }
    return encodeRows(rows);
  }

  /** Takes the chunks of `freeze` in order. */
  restore(chunk: Uint8Array, crypto: Crypto): void {
    for (const row of decodeRows(chunk, crypto)) {
      if (row.type === 'session') {
        const account = this.accountOf(row.key);
        this.lastRestored = { id: row.id, account, next: row.next, held: [], heldBytes: 0 };
        (row.isUsed ? account.used : account.unused).set(row.nonce, this.lastRestored);
      } else this.keep(this.lastRestored!, row);
    }
  }

  private accountOf(key: PublicKey): Account {
    const account: Account = this.accounts.get(key) ?? { unused: new Map(), used: new Map(), heldBytes: 0 };
    this.accounts.set(key, account);
    return account;
  }

  private keep(session: Session, { first, end, encoded }: HeldAnswer): void {
    // A copy, since a small answer may share its buffer with much else.
    session.held.push({ first, end, encoded: new Uint8Array(encoded) });
    this.charge(session, encoded.length);
  }

  private charge(session: Session, bytes: number): void {
    session.heldBytes += bytes;
    session.account.heldBytes += bytes;
  }

  /** Quotas are per key, so that no client can push out the sessions of another. */
  private admit(sessions: Map<string, Session>, nonce: string, session: Session): void {
    sessions.set(nonce, session);
    if (sessions.size > MAX_SESSIONS_PER_KEY) this.close(...sessions.entries().next().value!);
  }
}
