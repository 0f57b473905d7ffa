import * as v from 'valibot';
import { defineMachine, Rejection } from 'xpaxos';
import { compareTokens, Token } from './token.ts';

export interface Lease {
  readonly holder: string;
  readonly token: Token;
  /** In agreed time. */
  readonly expiresAt: number;
}

type Leases = Map<string, Lease>;

const DAY_MS = 86_400_000;
/** An acquire adds one lease at most, so looking at several outruns any rate of abandoning them. */
const SWEPT_PER_ACQUIRE = 4;

const Name = v.pipe(v.string(), v.nonEmpty(), v.maxLength(256));
const Ttl = v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(DAY_MS));

function liveLease(leases: Leases, name: string, now: number): Lease | undefined {
  const lease = leases.get(name);
  return lease && now < lease.expiresAt ? lease : undefined;
}

function leaseOf(leases: Leases, name: string, token: Token, now: number): Lease {
  const lease = liveLease(leases, name, now);
  if (!lease || compareTokens(lease.token, token) !== 0) throw new Rejection('LEASE_LOST');
  return lease;
}

/** The Map is a queue: live leases go to its back, so that a long one hides no expired ones behind it. */
function sweep(leases: Leases, now: number): void {
  for (let left = Math.min(SWEPT_PER_ACQUIRE, leases.size); left > 0; left--) {
    const [name, lease] = leases.entries().next().value!;
    leases.delete(name);
    if (now < lease.expiresAt) leases.set(name, lease);
  }
}

/** Leases with fencing tokens, and the machine behind `xpaxos serve --machine locks`. */
export const locks = defineMachine({
  name: 'locks',
  initial: () => ({ leases: new Map<string, Lease>() }),
  schemas: {
    acquire: v.strictObject({ name: Name, holder: Name, ttlMs: Ttl }),
    renew: v.strictObject({ name: Name, token: Token, ttlMs: Ttl }),
    release: v.strictObject({ name: Name, token: Token }),
    inspect: Name,
  },
  commands: {
    acquire({ leases }, { name, holder, ttlMs }, { now, generation, index }): Lease {
      const held = liveLease(leases, name, now);
      if (held) throw new Rejection('HELD', { holder: held.holder, remainingMs: held.expiresAt - now });
      sweep(leases, now);
      const lease = { holder, token: { generation, index }, expiresAt: now + ttlMs };
      leases.set(name, lease);
      return lease;
    },

    renew({ leases }, { name, token, ttlMs }, { now }): Lease {
      const lease = leaseOf(leases, name, token, now);
      // A renewal that arrives late must not take back time that another has promised.
      const renewed = { ...lease, expiresAt: Math.max(lease.expiresAt, now + ttlMs) };
      leases.set(name, renewed);
      return renewed;
    },

    release({ leases }, { name, token }, { now }): void {
      leaseOf(leases, name, token, now);
      leases.delete(name);
    },
  },
  queries: {
    /**
     * The lease on record, which may have run out. A query's `now` can be ahead of a later command's,
     * so a query could call a lease expired that is then renewed. Only commands decide.
     */
    inspect: ({ leases }, name): Lease | null => leases.get(name) ?? null,
  },
});
