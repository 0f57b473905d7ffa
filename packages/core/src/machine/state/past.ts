import type { Cell } from './cell.ts';

/** A cell as it was when a snapshot began. */
export interface Version {
  readonly items: readonly unknown[];
  readonly length: number;
  readonly gone: number;
  /** What has since been overwritten in `items`, if they were too many to copy. */
  readonly overwritten: Map<number, unknown> | undefined;
}

const MAX_ITEMS_COPIED = 64;

/** Keeps, for a running snapshot, what commands change before it has been written. */
export class Past {
  readonly epoch: number;
  /** The cell that is being written. Those with lower numbers need no keeping. */
  id = 0;
  private readonly versions = new Map<Cell, Version>();

  constructor(epoch: number) {
    this.epoch = epoch;
  }

  /** Comes before each change to a cell. `at` is the item that will be lost, if any. */
  keep(cell: Cell, at = Infinity): void {
    if (cell.epoch === this.epoch && cell.id < this.id) return;
    const { items, gone } = cell;
    let version = this.versions.get(cell);
    if (!version) {
      const { length } = items;
      version =
        length > MAX_ITEMS_COPIED
          ? { items, length, gone, overwritten: new Map() }
          : { items: items.slice(), length, gone, overwritten: undefined };
      this.versions.set(cell, version);
    }
    if (version.items === items && at < version.length && !version.overwritten!.has(at)) {
      version.overwritten!.set(at, items[at]);
    }
  }

  /** Good until the next command. */
  versionOf(cell: Cell): Version {
    const { items, gone } = cell;
    return this.versions.get(cell) ?? { items, length: items.length, gone, overwritten: undefined };
  }
}
