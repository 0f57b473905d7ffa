import type { LinkEvents, PublicKey, ReplicaConfig, TransportOptions, XPaxosError } from '@xpaxos/core';
import type { MemoryLink } from './link.ts';

/** One started transport: who it is, and the links that it has not yet seen close. */
export class Endpoint {
  options: TransportOptions;
  readonly key: PublicKey;
  /** Whether its signer can sign for the key that it names. */
  readonly holdsKey: boolean;
  /** Undefined for a client. */
  readonly self: ReplicaConfig | undefined;
  readonly links = new Set<MemoryLink>();
  /** Undefined once closed. */
  events: LinkEvents | undefined;
  readonly #onLinkClosed: () => void;
  /** The last reason given for each replica, so that one outage is reported once. */
  readonly #reported = new Map<number, string>();

  constructor(options: TransportOptions, events: LinkEvents, onLinkClosed: () => void) {
    const { cluster, crypto, signer, replica } = options;
    const challenge = `xpaxos memory link ${crypto.random(16)}`;
    this.options = options;
    this.key = signer.publicKey;
    this.holdsKey = crypto.verify(signer.publicKey, challenge, signer.sign(challenge));
    this.self = replica === undefined ? undefined : cluster.replicas[replica];
    this.events = events;
    this.#onLinkClosed = onLinkClosed;
  }

  /** Where this one's cluster file lists the other as a replica. Undefined if the other runs as a client. */
  indexOf(other: Endpoint): number | undefined {
    const index = this.options.cluster.replicas.findIndex(({ publicKey }) => publicKey === other.key);
    return other.self && index >= 0 ? index : undefined;
  }

  admits(dialer: Endpoint): boolean {
    const { replicas, clients } = this.options.cluster;
    const listed = dialer.self ? replicas : [...replicas, ...clients];
    return dialer.holdsKey && listed.some(({ publicKey }) => publicKey === dialer.key);
  }

  hasLinkTo(replica: number | undefined): boolean {
    const key = this.options.cluster.replicas[replica ?? -1]?.publicKey;
    return [...this.links].some((link) => link.replica !== undefined && link.peer === key);
  }

  update(members: Pick<TransportOptions, 'cluster' | 'replica'>): void {
    this.options = { ...this.options, ...members };
    this.#reported.clear();
  }

  opened(link: MemoryLink): void {
    this.#reported.delete(
      this.options.cluster.replicas.findIndex(({ publicKey }) => publicKey === link.peer),
    );
    this.events?.opened(link);
  }

  closed(link: MemoryLink): void {
    if (!this.links.delete(link)) return;
    this.#onLinkClosed();
    this.events?.closed(link);
  }

  unreachable(replica: number, reason: XPaxosError): void {
    if (this.#reported.get(replica) === reason.message) return;
    this.#reported.set(replica, reason.message);
    this.events?.unreachable(replica, reason);
  }

  close(): void {
    this.events = undefined;
    for (const link of this.links) link.close();
  }
}
