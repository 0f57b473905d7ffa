import type { PublicKey } from '../ports.ts';

// Evictions are part of the results, so changing one of these changes the stored format.
export const MAX_SESSIONS_PER_KEY = 4096;
const MAX_HELD_ANSWERS = 256;
const HELD_WINDOWS_PER_KEY = 8;

interface HeldAnswer {
  readonly first: number;
  readonly end: number;
  readonly encoded: Uint8Array;
}

interface Account {
  /** By nonce, least recently used first. */
  readonly sessions: Map<string, Session>;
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

  constructor(windowBytes: number) {
    this.windowBytes = windowBytes;
  }

  /** A repeated opening finds the session that the first one made. */
  open(key: PublicKey, nonce: string, place: string): Session {
    const account = this.accounts.get(key) ?? { sessions: new Map<string, Session>(), heldBytes: 0 };
    this.accounts.set(key, account);
    const session = account.sessions.get(nonce) ?? { id: place, account, next: 0, held: [], heldBytes: 0 };
    account.sessions.set(nonce, session);
    this.evict(account);
    return session;
  }

  use(key: PublicKey, nonce: string, id: string): Session | undefined {
    const sessions = this.accounts.get(key)?.sessions;
    const session = sessions?.get(nonce);
    if (!sessions || session?.id !== id) return undefined;
    sessions.delete(nonce);
    sessions.set(nonce, session);
    return session;
  }

  close(nonce: string, { account, heldBytes }: Session): void {
    account.sessions.delete(nonce);
    account.heldBytes -= heldBytes;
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
    // A copy, since a small answer may share its buffer with much else.
    session.held.push({ first, end: session.next, encoded: new Uint8Array(encoded) });
    this.charge(session, encoded.length);
    this.evict(session.account);
  }

  private charge(session: Session, bytes: number): void {
    session.heldBytes += bytes;
    session.account.heldBytes += bytes;
  }

  /** Quotas are per key, so that no client can push out the sessions of another. */
  private evict(account: Account): void {
    const maxHeldBytes = HELD_WINDOWS_PER_KEY * this.windowBytes;
    while (
      account.sessions.size > MAX_SESSIONS_PER_KEY ||
      (account.heldBytes > maxHeldBytes && account.sessions.size > 1)
    ) {
      const [nonce, session] = account.sessions.entries().next().value!;
      this.close(nonce, session);
    }
  }
}
