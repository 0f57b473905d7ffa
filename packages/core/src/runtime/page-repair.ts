import type { Clock, Hash } from '../ports.ts';
import type { ChunkTransfer } from './chunk-transfer.ts';
import type { PageStore } from './page-store.ts';

// The pause after each page. The first pass is quick, since damage is likeliest after the process was down.
const FIRST_PASS_IN_DELTAS = 1 / 8;
const LATER_PASSES_IN_DELTAS = 8;

export interface RepairParts {
  readonly pages: PageStore;
  readonly transfer: ChunkTransfer;
  readonly clock: Clock;
  readonly deltaMs: number;
  /** Those that the state refers to now, unless it is being loaded. */
  inUse(): readonly Hash[] | undefined;
  isSound(hash: Hash): boolean;
  found(hash: Hash): void;
  /** No peer gives a page that applying waits for. */
  blocked(): void;
}

/** Reads all pages in the background, since old ones may go unread for years, and fetches the damaged ones again. */
export class PageRepair {
  private readonly parts: RepairParts;
  private readonly reported = new Set<Hash>();
  private damaged: readonly Hash[] = [];
  private unread: Hash[] = [];
  private passes = 0;
  private nextReadAt = 0;
  private isStalled = false;
  private isReading = false;

  constructor(parts: RepairParts) {
    this.parts = parts;
  }

  /** For a page that the disk did not give back. It may only have been let go since. */
  report(hash: Hash): void {
    if (!this.damaged.includes(hash)) this.reported.add(hash);
  }

  advance(): void {
    if (this.isStalled || (this.reported.size > 0 && this.damaged.length === 0)) this.mend();
    this.parts.transfer.advance();
    this.scrub();
  }

  private mend(): void {
    const { pages, transfer } = this.parts;
    const inUse = new Set(this.parts.inUse());
    this.isStalled = false;
    this.damaged = [...this.reported, ...this.damaged].filter(
      (hash) => inUse.has(hash) && !this.parts.isSound(hash),
    );
    for (const hash of this.damaged) if (this.reported.has(hash)) this.parts.found(hash);
    this.reported.clear();
    transfer.pursue({
      hashes: this.damaged,
      lists: [],
      stalled: () => {
        if (pages.awaited !== undefined && this.damaged.includes(pages.awaited)) this.parts.blocked();
        this.isStalled = true;
      },
      reached: () => {
        this.damaged = [];
        pages.wake();
      },
    });
  }

  private scrub(): void {
    const { clock, deltaMs, pages } = this.parts;
    const now = clock.monotonic();
    if (this.isReading || now < this.nextReadAt) return;
    if (this.unread.length === 0) {
      const inUse = this.parts.inUse();
      if (!inUse) return;
      this.unread = inUse.toReversed();
      this.passes++;
    }
    // Turns come only twice in Δ on an idle replica, so it may make up for that much.
    const pause = deltaMs * (this.passes === 1 ? FIRST_PASS_IN_DELTAS : LATER_PASSES_IN_DELTAS);
    this.nextReadAt = Math.max(this.nextReadAt, now - deltaMs / 2) + pause;
    const hash = this.unread.pop();
    if (hash === undefined) return;
    this.isReading = true;
    pages.scrub(hash, () => {
      this.isReading = false;
      pages.wake();
    });
  }
}
