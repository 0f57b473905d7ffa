import { XPaxosError, type Crypto } from '@xpaxos/core';
import type { Roster } from '@xpaxos/core/internal';

/** 64 bits each, so that eight fit where a bundle has its signature. */
const TAG_DIGITS = 16;
const SIGNATURE_DIGITS = 128;

/** One key holder's MACs: a truncated SHA-256 under a key for each pair and direction. */
export class Macs {
  private readonly crypto: Crypto;
  private readonly secret: string;
  private readonly self: string;
  private readonly replicas: readonly string[];
  private readonly keys = { to: new Map<string, string>(), from: new Map<string, string>() };

  /** The pairs' keys all follow from `secret`, which stands in for a key exchange. */
  constructor(roster: Roster, crypto: Crypto, secret: string, self: string) {
    if (roster.n * TAG_DIGITS > SIGNATURE_DIGITS) {
      const most = SIGNATURE_DIGITS / TAG_DIGITS;
      throw new XPaxosError(
        'BAD_CONFIG',
        `A request has room for ${most} MACs, not for ${roster.n} replicas.`,
      );
    }
    this.crypto = crypto;
    this.secret = secret;
    this.self = self;
    this.replicas = roster.cluster.replicas.map(({ publicKey }) => publicKey);
  }

  forClient(client: string, text: string): string {
    return this.tag('to', client, text);
  }

  /** An authenticator: one MAC for each replica, so that all get the same frame. */
  forReplicas(text: string): string {
    const tags = this.replicas.map((key) =>
      key === this.self ? '0'.repeat(TAG_DIGITS) : this.tag('to', key, text),
    );
    return tags.join('');
  }

  forBundle(text: string): string {
    return this.forReplicas(text).padEnd(SIGNATURE_DIGITS, '0');
  }

  /** Checks the one of `tags` that is meant for this holder. */
  isFrom(sender: string, text: string, tags: string): boolean {
    const slot = Math.max(0, this.replicas.indexOf(this.self));
    return tags.startsWith(this.tag('from', sender, text), slot * TAG_DIGITS);
  }

  private tag(direction: 'to' | 'from', peer: string, text: string): string {
    let key = this.keys[direction].get(peer);
    if (key === undefined) {
      const pair = direction === 'to' ? this.self + peer : peer + this.self;
      this.keys[direction].set(peer, (key = this.crypto.hash(this.secret + pair)));
    }
    return this.crypto.hash(key + text).slice(0, TAG_DIGITS);
  }
}
