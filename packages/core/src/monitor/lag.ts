/** A replica that trails by more is not ready. */
const MAX_LAG_MS = 5000;
const MAX_MARKS = 1024;

/** How far a replica trails the positions that the cluster is known to have reached. */
export class Lag {
  /** Positions not yet applied, each with the time at which it was first heard of. */
  private marks: { readonly position: number; readonly at: number }[] = [];
  private target = 0;
  private hasReachedOne = false;

  clusterReached(position: number, now: number): void {
    const isNew = position > (this.marks.at(-1)?.position ?? -1);
    if (isNew && this.marks.length < MAX_MARKS) this.marks.push({ position, at: now });
    this.target = position;
  }

  measure(applied: number, now: number): { entries: number; ms: number; isCaughtUp: boolean } {
    const ahead = this.marks.filter(({ position }) => position > applied);
    this.hasReachedOne ||= ahead.length < this.marks.length;
    this.marks = ahead;
    const ms = now - (ahead[0]?.at ?? now);
    return {
      entries: Math.max(0, this.target - applied),
      ms,
      isCaughtUp: this.hasReachedOne && ms <= MAX_LAG_MS,
    };
  }
}
