import type { Settings } from '@xpaxos/core';
import { encodeValue, isRejection, PAGE_HEADER_BYTES, RECORD_HEADER_BYTES } from '@xpaxos/core/internal';
import type { Call, History } from './history.ts';
import { isAnswered, outcomeOf, readable } from './observed-machine.ts';
import { Violation } from './violation.ts';

export interface SeenRecord {
  readonly index: number;
  readonly time: number;
  readonly value: unknown;
}

/** What a call asks to have appended. No two calls have the same. */
function valueOf({ name, argument }: Call): unknown {
  if (name === 'appendIf') return (argument as { value: unknown }).value;
  return name === 'append' ? argument : undefined;
}

/** For a call that got a result. */
export function lengthShownBy({ name, value }: Call): number {
  return name === 'lastIndex' ? (value as number) : ((value as Partial<SeenRecord>).index ?? 0);
}

/** Holds all that callers and readers are told of a log against one sequence of records. It takes their word alone. */
export class LogChecker {
  /** The latest time that the machine was run at. */
  latestTime = 0;
  /** The highest first index that a trim was answered with. */
  trimmedBefore = 1;
  private readonly history: History;
  private readonly settings: Pick<Settings, 'idWindow' | 'retain'>;
  private readonly byIndex = new Map<number, SeenRecord>();
  private readonly byValue = new Map<unknown, SeenRecord[]>();
  /** For calls with an id, by the call's number. */
  private readonly attempts = new Map<number, number>();
  private readonly answers = new Map<number, Call>();

  constructor(history: History, settings: LogChecker['settings']) {
    this.history = history;
    this.settings = settings;
  }

  cursorAt(index: number): SeenRecord | undefined {
    return this.byIndex.get(index);
  }

  attempted({ id }: Call): void {
    this.attempts.set(id, (this.attempts.get(id) ?? 0) + 1);
  }

  answered(call: Call): Violation | undefined {
    if (!isAnswered(call)) return undefined;
    return this.checkRepeat(call) ?? (call.error ? this.checkRefusal(call) : this.checkResult(call));
  }

  saw(record: SeenRecord): Violation | undefined {
    const { index, time, value } = record;
    const known = this.byIndex.get(index);
    if (known) {
      const isSame = known.time === time && known.value === value;
      return isSame
        ? undefined
        : new Violation('right-result', `callers were shown two different records at index ${index}`);
    }
    const copies = this.byValue.get(value) ?? [];
    this.byIndex.set(index, record);
    this.byValue.set(value, [...copies, record]);
    const mayExpire = copies.length > 0 && this.history.calls.find((call) => valueOf(call) === value)?.once;
    const copy = copies.find((each) => !mayExpire || Math.abs(each.time - time) <= this.settings.idWindow);
    return (
      copy && new Violation('exactly-once', `one append is both record ${copy.index} and record ${index}`)
    );
  }

  /** Whether a trim that was asked for, or retention, can have taken every record below `first`. */
  mayBeginAt(first: number): boolean {
    const { bytes = Infinity, ms = Infinity } = this.settings.retain;
    const { calls } = this.history;
    const isTrim = ({ name, argument, error }: Call): boolean =>
      name === 'trim' && (argument as { before: number }).before >= first && !isRejection(error);
    if (first <= 1 || calls.some(isTrim)) return true;
    // Times never fall, so the nearest known record is no younger than the last that is gone.
    let gone = first - 1;
    while (gone > 0 && !this.byIndex.has(gone)) gone--;
    if ((this.byIndex.get(gone)?.time ?? 0) < this.latestTime - ms) return true;
    return bytes < Infinity && calls.reduce((sum, call) => sum + this.mostBytesFrom(first, call), 0) >= bytes;
  }

  checkFirst(first: number): Violation | undefined {
    if (this.mayBeginAt(first)) return undefined;
    return new Violation(
      'durability',
      `a caller was told that the log begins at ${first}, which no trim or retention explains`,
    );
  }

  /** At the end: every record was asked for, by a call that was not told the opposite. */
  checkOrigins(): Violation | undefined {
    const mayHaveRun = ({ error }: Call): boolean => error?.outcome !== 'not-applied' && !isRejection(error);
    const asked = new Set(this.history.calls.filter(mayHaveRun).map(valueOf));
    const stray = [...this.byIndex.values()].find(({ value }) => !asked.has(value));
    return (
      stray && new Violation('validity', `record ${stray.index} is not from any append that can have run`)
    );
  }

  private mostBytesFrom(first: number, call: Call): number {
    const value = valueOf(call);
    if (value === undefined || isRejection(call.error)) return 0;
    const gone = this.byValue.get(value)?.filter(({ index }) => index < first).length ?? 0;
    const copies = (this.attempts.get(call.id) ?? 1) - gone;
    return copies * (PAGE_HEADER_BYTES + RECORD_HEADER_BYTES + encodeValue(value).length);
  }

  /** Two results are judged as records, whose times show whether the id had expired. */
  private checkRepeat(call: Call): Violation | undefined {
    if (call.once === undefined) return undefined;
    const first = this.answers.get(call.id) ?? call;
    this.answers.set(call.id, first);
    if (!(first.error ?? call.error) || outcomeOf(first) === outcomeOf(call)) return undefined;
    return new Violation(
      'exactly-once',
      `call ${call.id} gave ${readable(outcomeOf(first))}, and its repeat ${readable(outcomeOf(call))}`,
    );
  }

  private checkRefusal({ error }: Call): Violation | undefined {
    if (!isRejection(error) || error.code !== 'COMPACTED') return undefined;
    return this.checkFirst((error.details as { firstIndex: number }).firstIndex);
  }

  private checkResult(call: Call): Violation | undefined {
    const { name, argument, value } = call;
    if (name === 'lastIndex') return undefined;
    if (name === 'firstIndex') return this.checkFirst(value as number);
    if (name === 'trim') {
      const { firstIndex } = value as { firstIndex: number };
      this.trimmedBefore = Math.max(this.trimmedBefore, firstIndex);
      return this.checkFirst(firstIndex);
    }
    const record = value as SeenRecord;
    if (name === 'appendIf' && record.index !== (argument as { ifLastIndex: number }).ifLastIndex + 1)
      return new Violation(
        'right-result',
        `call ${call.id} appended record ${record.index} against its condition`,
      );
    return this.saw(name === 'record' ? record : { ...record, value: valueOf(call) });
  }
}
