import { NO_HOLES, refusalOfError, SEND_DATA } from '../../wire/values-refusal.ts';
import { Cell, HOLE, isSettled, Kind } from './cell.ts';
import { contentsOf } from './outside.ts';
import { unsupported, type Place } from './place.ts';

/** Copies ordinary objects into new cells, so that whoever still holds them holds nothing of the state. */
export class Adoption {
  private readonly cells = new Map<object, Cell>();
  private readonly unfilled: { cell: Cell; place: Place | undefined }[] = [];
  private readonly epoch: number;
  private readonly existing: (value: object) => Cell | undefined;

  /** `existing` knows the objects that already stand for a cell. */
  constructor(epoch: number, existing: (value: object) => Cell | undefined) {
    this.epoch = epoch;
    this.existing = existing;
  }

  adopt(value: unknown, place: Place | undefined): Cell {
    const adopted = this.cellFor(value, place);
    for (let next = this.unfilled.pop(); next; next = this.unfilled.pop()) {
      const { cell: holder, place: outer } = next;
      const { items } = holder;
      for (let at = 0; at < items.length; at++) {
        const item = items[at];
        holder.fill(at, isSettled(item) ? item : this.cellFor(item, { outer, holder, items, at }));
      }
    }
    return adopted;
  }

  private cellFor(value: unknown, place: Place | undefined): Cell {
    if (value === HOLE) throw unsupported(place, `it is a hole. ${NO_HOLES}`);
    if (typeof value !== 'object') throw unsupported(place, `it is a ${typeof value}. ${SEND_DATA}`);
    try {
      return this.cells.get(value!) ?? this.existing(value!) ?? this.copy(value!, place);
    } catch (error) {
      throw unsupported(place, refusalOfError(error).message);
    }
  }

  private copy(value: object, place: Place | undefined): Cell {
    const { kind, items } = contentsOf(value);
    const cell = new Cell(kind, items);
    cell.epoch = this.epoch;
    cell.reserve(items);
    this.cells.set(value, cell);
    if (kind < Kind.date) this.unfilled.push({ cell, place });
    return cell;
  }
}
