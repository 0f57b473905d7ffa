/**
 * A snapshot of plain state is a version byte and then its cells, breadth first, numbered from 0 as they are
 * first mentioned. It opens with the mention of the root. Each cell is a count and that many items, and each
 * item starts with a token. Counts are unsigned LEB128, and fixed-width numbers are little-endian. A chunk ends
 * only before a cell, an item or a piece.
 */
export const SNAPSHOT_VERSION = 1;

/** Tokens below 8 are a `Kind`, and mention a cell for the first time. Never change or reuse a number. */
export const Token = {
  /** Then the number of a cell that has been mentioned. */
  cell: 8,
  undefined: 9,
  null: 10,
  false: 11,
  true: 12,
  /** A token, because engines differ in the bits of a NaN. */
  nan: 13,
  /** Then a count. */
  natural: 14,
  float64: 15,
  bigint64: 16,
  /** Then a count of bytes, and UTF-8. */
  utf8: 17,
  /** Then a count of code units, and those: for text with a lone surrogate. */
  utf16: 18,
  /** Then a `utf8` or `utf16` item: a property name, which takes the next number from 0. */
  newName: 19,
  /** Then the number of a name. */
  name: 20,
  /** Then a count of code units, and pieces that are `utf8` or `utf16` items. */
  longText: 21,
  /** As `longText`, of hex digits after a minus sign if it is negative. */
  longBigint: 22,
  /** Then a count of bytes, and those in pieces. */
  bytes: 23,
} as const;

/** Bytes or code units in every piece of a long value but its last. */
export const PIECE_LENGTH = 2 ** 14;

const PAGE_LENGTH = 2 ** 12;

/** A list that grows without ever copying itself. */
export class PagedList<T> {
  length = 0;
  private readonly pages: T[][] = [];

  push(element: T): void {
    if (this.length++ % PAGE_LENGTH === 0) this.pages.push([]);
    this.pages[this.pages.length - 1]!.push(element);
  }

  at(index: number): T | undefined {
    return this.pages[Math.floor(index / PAGE_LENGTH)]?.[index % PAGE_LENGTH];
  }
}
