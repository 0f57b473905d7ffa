import { XPaxosError } from '../../errors.ts';
import { Refusal, refusalOfError } from '../../wire/values-refusal.ts';
import { Adoption } from './adoption.ts';
import { ArrayView } from './array-view.ts';
import { Cell, isSettled, Kind } from './cell.ts';
import type { Journal } from './journal.ts';
import { areKept, copyOf, type KeptBytes } from './kept-bytes.ts';
import { contentsOf, refill, type Contents } from './outside.ts';
import { unsupported, type Place } from './place.ts';
import { CollectionView, ObjectView } from './table-views.ts';
import { viewBehind } from './view.ts';

const STALE = 'was kept from an earlier command or query. Get it from the state each time, or keep a copy.';

/** A real Date or Uint8Array, which no proxy can stand for. It is a copy, and is compared at the end. */
interface Loan {
  readonly cell: Cell;
  readonly place: Place | undefined;
}

interface Faced {
  readonly cell: Cell;
  readonly earlier: Faced | undefined;
}

/**
 * One command or query. All that it hands out is good only until it ends. An ordinary object that the handler
 * stores stays itself until then, and is copied into cells as it last was.
 */
export class Visit {
  private readonly changes: Journal | undefined;
  private isOpen = true;
  private faced: Faced | undefined = undefined;
  private loans: Map<object, Loan> | undefined = undefined;
  private unsettled: Place[] | undefined = undefined;
  private adoption: Adoption | undefined = undefined;
  private borrowed: Map<object, Contents | undefined> | undefined = undefined;

  /** A query has no journal. */
  constructor(journal: Journal | undefined) {
    this.changes = journal;
  }

  get journal(): Journal {
    if (this.changes) return this.changes;
    throw new XPaxosError(
      'MACHINE_FAILED',
      'A query tried to change the state. Work on a copy, or make it a command.',
    );
  }

  checkOpen(): void {
    if (!this.isOpen) throw new XPaxosError('MACHINE_FAILED', `A part of the state ${STALE}`);
  }

  /** What a handler gets for an object among a cell's items. */
  faceOf(item: object, place: Place | undefined): object {
    if (!(item instanceof Cell)) return this.borrow(item);
    if (item.face) return item.face;
    this.faced = { cell: item, earlier: this.faced };
    return (item.face = this.newFace(item, place));
  }

  /** What a cell holds for a handler's value. */
  itemFor(value: unknown): unknown {
    return typeof value === 'object' && value !== null ? (this.cellBehind(value) ?? value) : value;
  }

  settleLater(place: Place): void {
    (this.unsettled ??= []).push(place);
  }

  /** Takes in what the handler left in loans and ordinary objects. It may throw, and can still be undone. */
  settle(): void {
    this.isOpen = false;
    if (this.loans) for (const [face, loan] of this.loans) this.takeBack(face, loan);
    if (!this.unsettled) return;
    for (const place of this.unsettled) {
      const { holder, items, at } = place;
      if (holder.items !== items || isSettled(items[at])) continue;
      this.journal.put(holder, at, this.adopt(items[at], place));
    }
  }

  /** The cell for a value that the handler has finished with. */
  adopt(value: unknown, place: Place | undefined): Cell {
    this.adoption ??= new Adoption(this.journal.epoch, (part) => {
      const cell = this.cellBehind(part);
      if (!cell && viewBehind(part)) throw new Refusal(`it ${STALE}`);
      return cell;
    });
    return this.adoption.adopt(value, place);
  }

  end(): void {
    this.isOpen = false;
    for (let faced = this.faced; faced; faced = faced.earlier) faced.cell.face = undefined;
    if (this.borrowed) for (const [value, contents] of this.borrowed) if (contents) refill(value, contents);
  }

  private cellBehind(value: object): Cell | undefined {
    return viewBehind(value)?.cellIn(this) ?? this.loans?.get(value)?.cell;
  }

  private newFace(cell: Cell, place: Place | undefined): object {
    const { kind, items } = cell;
    if (kind === Kind.array) return new ArrayView(this, cell, place).proxy;
    if (kind <= Kind.bareObject) return new ObjectView(this, cell, place).proxy;
    if (kind <= Kind.set) return new CollectionView(this, cell, place).proxy;
    const face = kind === Kind.date ? new Date(items[0] as number) : copyOf(items[0] as KeptBytes);
    (this.loans ??= new Map()).set(face, { cell, place });
    return face;
  }

  private takeBack(face: object, { cell, place }: Loan): void {
    const [old] = cell.items;
    if (face instanceof Uint8Array && areKept(face, old as KeptBytes)) return;
    let item: unknown;
    try {
      [item] = contentsOf(face).items;
    } catch (error) {
      throw unsupported(place, refusalOfError(error).message);
    }
    if (!Object.is(item, old)) this.journal.put(cell, 0, item);
  }

  /**
   * The handler reads back an ordinary object that it stored. That may be a constant of its module, and a
   * change to it through the state would outlive the command on this replica alone: so `end` reverts it.
   */
  private borrow(value: object): object {
    const borrowed = (this.borrowed ??= new Map<object, Contents | undefined>());
    const waiting = [value];
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      if (borrowed.has(next) || viewBehind(next) || this.loans?.has(next)) continue;
      const contents = contentsIfPlain(next);
      borrowed.set(next, contents);
      if (!contents || contents.kind === Kind.bytes) continue;
      for (const item of contents.items) if (typeof item === 'object' && item !== null) waiting.push(item);
    }
    return value;
  }
}

function contentsIfPlain(value: object): Contents | undefined {
  try {
    return contentsOf(value);
  } catch {
    // The handler may yet mend or remove it. If not, `settle` refuses it.
    return undefined;
  }
}
