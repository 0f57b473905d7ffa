import { invariant } from '../../errors.ts';
import { Cell, GONE, Kind } from './cell.ts';
import { ChunkWriter } from './chunk-writer.ts';
import type { Snapshot } from './held-state.ts';
import { bytesOf, type KeptBytes } from './kept-bytes.ts';
import type { Past } from './past.ts';
import { PagedList, PIECE_LENGTH, SNAPSHOT_VERSION, Token } from './snapshot-format.ts';

/** An item takes about as long as this many bytes. */
const ITEM_COST = 48;
const STEP_COST = 2 ** 18;

const MAX_NAMES = 2 ** 12;
const MAX_NAME_LENGTH = 64;
/** A larger object is a dictionary, whose keys are unlikely to come again. */
const MAX_NAMED_ITEMS = 128;

/** Writes the cells that the root led to when `past` began. */
export class PlainSnapshot implements Snapshot {
  private readonly past: Past;
  private readonly onEnd: () => void;
  private readonly out = new ChunkWriter();
  private readonly cells = new PagedList<Cell>();
  private readonly names = new Map<string, number>();
  private status: 'running' | 'done' | 'cancelled' = 'running';
  /** The next item of the cell in hand, or -1 before its count. */
  private at = -1;
  private long: string | Uint8Array | undefined;
  private longAt = 0;
  /** The cost, but for the bytes in `out`. */
  private spent = 0;
  /** Removed items take time to pass, but are no part of the cost: replicas differ in them. */
  private stepEnd = 0;

  constructor(root: Cell, past: Past, onEnd: () => void) {
    this.past = past;
    this.onEnd = onEnd;
    this.out.byte(SNAPSHOT_VERSION);
    this.mention(root);
  }

  get cost(): number {
    return this.spent + this.out.length;
  }

  step(): Uint8Array | 'pending' | 'done' {
    invariant(this.status !== 'cancelled', 'a cancelled snapshot was stepped');
    if (this.status === 'done') return 'done';
    this.stepEnd = this.cost + STEP_COST;
    while (this.canGoOn()) {
      if (this.long !== undefined) this.writePiece(this.long);
      else if (this.past.id < this.cells.length) this.writeCell(this.cells.at(this.past.id)!);
      else return this.finish();
    }
    return this.out.isFull ? this.takeChunk() : 'pending';
  }

  cancel(): void {
    if (this.status !== 'running') return;
    this.status = 'cancelled';
    this.onEnd();
  }

  private canGoOn(): boolean {
    return this.cost < this.stepEnd && this.out.makeRoom();
  }

  private finish(): Uint8Array | 'done' {
    this.status = 'done';
    this.onEnd();
    return this.out.length > 0 ? this.takeChunk() : 'done';
  }

  private takeChunk(): Uint8Array {
    this.spent += this.out.length;
    return this.out.take();
  }

  private writeCell(cell: Cell): void {
    const { items, length, gone, overwritten } = this.past.versionOf(cell);
    if (this.at < 0) {
      this.out.count(length - gone);
      this.spent += ITEM_COST;
      this.at = 0;
    }
    const { kind } = cell;
    const hasNames = (kind === Kind.object || kind === Kind.bareObject) && length - gone <= MAX_NAMED_ITEMS;
    while (this.at < length) {
      if (this.long !== undefined || !this.canGoOn()) return;
      const at = this.at++;
      const item = overwritten?.has(at) ? overwritten.get(at) : items[at];
      if (item === GONE) {
        this.stepEnd -= ITEM_COST;
        continue;
      }
      this.spent += ITEM_COST;
      if (hasNames && at % 2 === 0) this.writeName(item as string);
      else if (kind === Kind.bytes) this.beginLong(Token.bytes, bytesOf(item as KeptBytes));
      else this.writeItem(item);
    }
    this.at = -1;
    this.past.id++;
  }

  private writeName(name: string): void {
    if (name.length > MAX_NAME_LENGTH) return this.writeItem(name);
    const known = this.names.get(name);
    if (known !== undefined) return this.out.counted(Token.name, known);
    if (this.names.size < MAX_NAMES) {
      this.names.set(name, this.names.size);
      this.out.byte(Token.newName);
    }
    this.out.text(name);
  }

  private writeItem(item: unknown): void {
    const { out } = this;
    switch (typeof item) {
      case 'string':
        return item.length > PIECE_LENGTH ? this.beginLong(Token.longText, item) : out.text(item);
      case 'number':
        return out.number(item);
      case 'bigint':
        if (BigInt.asIntN(64, item) === item) return out.bigint64(item);
        return this.beginLong(Token.longBigint, item.toString(16));
      case 'boolean':
        return out.byte(item ? Token.true : Token.false);
      case 'undefined':
        return out.byte(Token.undefined);
      default:
        return item instanceof Cell ? this.mention(item) : out.byte(Token.null);
    }
  }

  private mention(cell: Cell): void {
    if (cell.epoch === this.past.epoch) return this.out.counted(Token.cell, cell.id);
    cell.epoch = this.past.epoch;
    cell.id = this.cells.length;
    this.cells.push(cell);
    this.out.byte(cell.kind);
  }

  private beginLong(token: number, long: string | Uint8Array): void {
    this.out.counted(token, long.length);
    if (long.length > 0) this.long = long;
    this.longAt = 0;
  }

  private writePiece(long: string | Uint8Array): void {
    const from = this.longAt;
    this.longAt += PIECE_LENGTH;
    if (typeof long === 'string') this.out.text(long.slice(from, this.longAt));
    else this.out.bytes(long.length > PIECE_LENGTH ? long.subarray(from, this.longAt) : long);
    if (this.longAt >= long.length) this.long = undefined;
  }
}
