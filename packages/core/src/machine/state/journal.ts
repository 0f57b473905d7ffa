import { GONE, type Cell } from './cell.ts';
import type { Past } from './past.ts';

const PUSHED = -1;
const POPPED = -2;
const CLEARED = -3;

interface Change {
  readonly cell: Cell;
  /** The item that was overwritten, or one of the three marks above. */
  readonly at: number;
  readonly old: unknown;
  readonly earlier: Change | undefined;
}

/** The write barrier: every change to a cell goes through here, for the undo and for a running snapshot. */
export class Journal {
  private readonly past: Past | undefined;
  private latest: Change | undefined = undefined;
  private hasRemoved = false;

  constructor(past: Past | undefined) {
    this.past = past;
  }

  /** For new cells, which a running snapshot has no interest in. */
  get epoch(): number {
    return this.past?.epoch ?? 0;
  }

  put(cell: Cell, at: number, item: unknown): void {
    this.past?.keep(cell, at);
    this.note(cell, at, cell.items[at]);
    cell.put(at, item);
    if (item === GONE) this.hasRemoved = true;
  }

  push(cell: Cell, item: unknown): void {
    this.past?.keep(cell);
    cell.push(item);
    this.note(cell, PUSHED, undefined);
  }

  pop(cell: Cell): void {
    const at = cell.items.length - 1;
    this.past?.keep(cell, at);
    this.note(cell, POPPED, cell.items[at]);
    cell.pop();
  }

  clear(cell: Cell): void {
    this.past?.keep(cell);
    this.note(cell, CLEARED, { items: cell.items, gone: cell.gone, index: cell.index });
    Object.assign(cell, { items: [], gone: 0, index: undefined });
  }

  undo(): void {
    for (let change = this.latest; change; change = change.earlier) {
      const { cell, at, old } = change;
      if (at === PUSHED) cell.pop();
      else if (at === POPPED) cell.push(old);
      else if (at === CLEARED) Object.assign(cell, old);
      else cell.put(at, old);
    }
  }

  /** There is no undo after this. */
  commit(): void {
    if (!this.hasRemoved) return;
    for (let change = this.latest; change; change = change.earlier) {
      if (!change.cell.isSparse) continue;
      this.past?.keep(change.cell);
      change.cell.compact();
    }
  }

  private note(cell: Cell, at: number, old: unknown): void {
    this.latest = { cell, at, old, earlier: this.latest };
  }
}
