import type { ReplicaIndex } from '../protocol/groups.ts';
import type { ClientOptions } from './client-core.ts';
import type { Cancel } from './flow.ts';
import type { Router } from './router.ts';

/** Learns when a command has run, so that readers need not poll. It is only a hint to read again. */
export class News {
  private readonly options: ClientOptions;
  private readonly router: Router;
  private claims: number[];
  private readonly asked = new Set<ReplicaIndex>();
  private readonly waiters = new Set<{ readonly above: number; readonly changed: () => void }>();

  constructor(options: ClientOptions, router: Router) {
    this.options = options;
    this.router = router;
    this.claims = options.verifier.roster.everyone.map(() => 0);
  }

  whenChanged(above: number, changed: () => void): Cancel {
    const waiter = { above, changed };
    if (this.vouched > above) changed();
    else this.waiters.add(waiter);
    for (const replica of this.router.reachable) this.ask(replica);
    return () => this.waiters.delete(waiter);
  }

  receive(from: ReplicaIndex, position: number): void {
    if (!this.asked.delete(from)) return;
    this.claims[from] = position;
    const { vouched } = this;
    for (const waiter of [...this.waiters])
      if (vouched > waiter.above && this.waiters.delete(waiter)) waiter.changed();
    this.ask(from);
  }

  enterEpoch(): void {
    this.claims = this.options.verifier.roster.everyone.map(() => 0);
    this.asked.clear();
    for (const replica of this.router.reachable) this.ask(replica);
  }

  linkUp(replica: ReplicaIndex): void {
    this.asked.delete(replica);
    this.ask(replica);
  }

  /** One liar cannot keep readers busy. */
  private get vouched(): number {
    return this.options.verifier.roster.vouchedFor(this.claims);
  }

  private ask(replica: ReplicaIndex): void {
    if (this.waiters.size === 0 || this.asked.has(replica) || replica >= this.claims.length) return;
    this.asked.add(replica);
    this.options.send([replica], { type: 'want-news', above: this.claims[replica]! });
  }
}
