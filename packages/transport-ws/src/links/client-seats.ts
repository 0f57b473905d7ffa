import type { PublicKey } from '@xpaxos/core';
import type { ConnectionLimits } from './limits.ts';
import type { Refusal } from './messages.ts';

/** Without this, each of a key's connections could leave most of a largest frame in memory. */
export const UNFINISHED_FRAMES_PER_KEY = 16;

export interface Seat {
  /** Notes how much of an unfinished frame this connection holds. False if its key now holds too much. */
  hold(bytes: number): boolean;
  leave(): void;
}

/** Counts what connected clients take up, in all and by key. */
export class ClientSeats {
  private readonly limits: ConnectionLimits;
  private readonly maxBytesPerKey: number;
  /** Only keys of the cluster get here, so entries need not be removed. */
  private readonly byKey = new Map<PublicKey, { seats: number; bytes: number }>();
  private taken = 0;

  constructor(limits: ConnectionLimits, maxFrameBytes: number) {
    this.limits = limits;
    this.maxBytesPerKey = UNFINISHED_FRAMES_PER_KEY * maxFrameBytes;
  }

  refusalFor(key: PublicKey): Refusal | undefined {
    if ((this.byKey.get(key)?.seats ?? 0) >= this.limits.maxClientsPerKey) return 'key-full';
    return this.taken >= this.limits.maxClients ? 'full' : undefined;
  }

  take(key: PublicKey): Seat {
    const use = this.byKey.get(key) ?? { seats: 0, bytes: 0 };
    this.byKey.set(key, use);
    use.seats++;
    this.taken++;
    let held = 0;
    return {
      hold: (bytes) => {
        use.bytes += bytes - held;
        held = bytes;
        return use.bytes <= this.maxBytesPerKey;
      },
      leave: () => {
        use.bytes -= held;
        use.seats--;
        this.taken--;
      },
    };
  }
}
