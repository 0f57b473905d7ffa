import type { Notice } from '@xpaxos/core/internal';

/** Fails a scenario that strays into anarchy, where the library promises nothing. */
export class Budget {
  private readonly lying = new Set<number>();
  /** Crashed or cut off. */
  private readonly absent = new Set<number>();
  /** A replica that is faulty at any moment of a view change counts until the next view starts. */
  private counted = new Set<number>();
  private isChangingView = false;
  private readonly t: number;

  constructor(t: number) {
    this.t = t;
  }

  lies(replica: number) {
    this.lying.add(replica);
    this.check();
  }

  leaves(replica: number) {
    this.absent.add(replica);
    this.check();
  }

  returns(replica: number) {
    this.absent.delete(replica);
    this.check();
  }

  noticed(replica: number, { type }: Notice) {
    if (this.lying.has(replica) || this.absent.has(replica)) return;
    if (type === 'suspected' || type === 'started') this.isChangingView = type === 'suspected';
    this.check();
  }

  private check() {
    this.counted = new Set([...(this.isChangingView ? this.counted : []), ...this.lying, ...this.absent]);
    if (this.lying.size > 0 && this.counted.size > this.t)
      throw new Error(`The scenario is in anarchy: replicas ${[...this.counted].join(', ')} are faulty.`);
  }
}
