import { invariant, XPaxosError } from '../../errors.ts';
import { Cell, Kind } from './cell.ts';
import { ChunkReader, corrupt } from './chunk-reader.ts';
import type { HeldState, Restoration } from './held-state.ts';
import { keepBytes, MAX_AS_TEXT } from './kept-bytes.ts';
import { PagedList, PIECE_LENGTH, SNAPSHOT_VERSION, Token } from './snapshot-format.ts';

/** An item takes about as long as this many bytes. */
const ITEM_COST = 160;
const STEP_COST = 2 ** 18;

const NO_ITEMS: unknown[] = [];

/** A value that comes in pieces. */
interface Long {
  readonly token: number;
  readonly length: number;
  value: string | Uint8Array;
  filled: number;
}

/** Builds cells straight from the chunks of a PlainSnapshot, and keeps no chunk. */
export class PlainRestoration implements Restoration {
  private readonly hold: (root: Cell) => HeldState;
  private cells = new PagedList<Cell>();
  private readonly names: string[] = [];
  private input = new ChunkReader(new Uint8Array());
  private isFed = false;
  private isCancelled = false;
  private held: HeldState | undefined;
  /** The cell that is being filled, and its next item. */
  private cell: Cell | undefined;
  private at = 0;
  private begun = 0;
  private long: Long | undefined;

  constructor(hold: (root: Cell) => HeldState) {
    this.hold = hold;
  }

  feed(chunk: Uint8Array | undefined): void {
    invariant(this.input.isEmpty && !this.isFed, 'a restoration was fed before it was hungry');
    if (chunk) this.input = new ChunkReader(chunk);
    else this.isFed = true;
  }

  step(): HeldState | 'pending' | 'hungry' {
    invariant(!this.isCancelled, 'a cancelled restoration was stepped');
    const { input } = this;
    for (let stepEnd = input.at + STEP_COST; !input.isEmpty; stepEnd -= ITEM_COST) {
      if (input.at >= stepEnd) return 'pending';
      if (this.long) this.readPiece(this.long);
      else if (this.cell) this.readItem();
      else if (this.cells.length > 0) this.beginCell();
      else this.readHeader();
    }
    if (!this.isFed) return 'hungry';
    if (this.cell || this.begun === 0 || this.begun < this.cells.length) throw corrupt('it ends early');
    return (this.held ??= this.hold(this.cells.at(0)!));
  }

  cancel(): void {
    this.isCancelled = true;
    this.cells = new PagedList();
  }

  private readHeader(): void {
    const version = this.input.byte();
    if (version > SNAPSHOT_VERSION) {
      throw new XPaxosError(
        'UNSUPPORTED_VERSION',
        `A snapshot has format version ${version}, and this xpaxos reads up to ${SNAPSHOT_VERSION}. Upgrade xpaxos.`,
      );
    }
    const kind = this.input.byte();
    if (version === 0 || kind > Kind.bytes) throw corrupt('it has no header');
    this.valueOf(kind);
  }

  private beginCell(): void {
    const cell = this.cells.at(this.begun++);
    if (!cell) throw corrupt('it goes on after its end');
    const count = this.input.count();
    cell.reserve(new Array<unknown>(count));
    if (count > 0) this.cell = cell;
    this.at = 0;
  }

  private readItem(): void {
    const token = this.input.byte();
    if (token < Token.longText || token > Token.bytes) return this.add(this.valueOf(token));
    const length = this.input.count();
    const value = token === Token.bytes ? new Uint8Array(length) : '';
    if (length === 0) this.add(value);
    else this.long = { token, length, value, filled: 0 };
  }

  private add(item: unknown): void {
    const cell = this.cell!;
    cell.fill(this.at++, item instanceof Uint8Array && item.length <= MAX_AS_TEXT ? keepBytes(item) : item);
    if (this.at === cell.items.length) this.cell = undefined;
  }

  private readPiece(long: Long): void {
    const { input } = this;
    if (typeof long.value === 'string') long.value += input.text(input.byte());
    else long.value.set(input.bytes(Math.min(PIECE_LENGTH, long.length - long.filled)), long.filled);
    long.filled += PIECE_LENGTH;
    if (long.filled < long.length) return;
    this.long = undefined;
    this.add(long.token === Token.longBigint ? bigintOf(long.value as string) : long.value);
  }

  private valueOf(token: number): unknown {
    const { input } = this;
    if (token <= Kind.bytes) {
      const cell = new Cell(token as Kind, NO_ITEMS);
      this.cells.push(cell);
      return cell;
    }
    switch (token) {
      case Token.cell:
        return known(this.cells.at(input.count()));
      case Token.name:
        return known(this.names[input.count()]);
      case Token.newName:
        this.names.push(input.text(input.byte()));
        return this.names.at(-1);
      case Token.natural:
        return input.count();
      case Token.float64:
        return input.float64();
      case Token.bigint64:
        return input.bigint64();
      default:
        return CONSTANTS.has(token) ? CONSTANTS.get(token) : input.text(token);
    }
  }
}

const CONSTANTS = new Map<number, unknown>([
  [Token.undefined, undefined],
  [Token.null, null],
  [Token.false, false],
  [Token.true, true],
  [Token.nan, NaN],
]);

function known<T>(value: T | undefined): T {
  if (value === undefined) throw corrupt('it refers to something that it has not mentioned');
  return value;
}

function bigintOf(digits: string): bigint {
  return digits.startsWith('-') ? -BigInt(`0x${digits.slice(1)}`) : BigInt(`0x${digits}`);
}
