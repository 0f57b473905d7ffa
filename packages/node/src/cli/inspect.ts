import { pipeline } from 'node:stream/promises';
import { logMachine, systemClock } from '@xpaxos/core';
import { operationsIn, recordsIn, type ListedOperation, type ListedRecord } from '@xpaxos/core/backup';
import { withCopy } from '../backup/copies.ts';
import { formatTime } from './describe-copy.ts';
import { formatResult } from './json.ts';
import { printable } from './output.ts';

export interface InspectFlags {
  readonly cluster?: string;
  readonly from?: number;
  readonly to?: number;
  readonly operations?: boolean;
  readonly json?: boolean;
}

type Listed = ListedRecord | ListedOperation;

function describeOperation({ caller, kind, name, argument, id }: ListedOperation): string {
  if (kind === 'noop' || kind === 'malformed') return `${caller}  ${kind}`;
  const call = `${caller}  ${kind} ${typeof name === 'string' ? name : formatResult(name)} ${formatResult(argument)}`;
  return id === null ? call : `${call}  id ${JSON.stringify(id)}`;
}

function describe(item: Listed): string {
  const [number, what] =
    'index' in item ? [item.index, formatResult(item.value)] : [item.position, describeOperation(item)];
  return printable(`${number}${item.final ? '' : '?'}  ${formatTime(item.time)}  ${what}`);
}

async function print(
  batches: AsyncIterable<readonly Listed[]>,
  format: (item: Listed) => string,
): Promise<void> {
  async function* texts(): AsyncGenerator<string> {
    for await (const batch of batches) yield batch.map((item) => `${format(item)}\n`).join('');
  }
  await pipeline(texts, process.stdout, { end: false }).catch((error: unknown) => {
    // The reader, such as `head`, has had enough.
    if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
  });
}

export async function inspect(path: string, flags: InspectFlags): Promise<void> {
  const { cluster, from = 1, to = Infinity, operations, json } = flags;
  const format = json ? formatResult : describe;
  const note = (text: string): void => {
    if (!json) console.error(text);
  };
  await withCopy({ from: path, cluster }, (copy) => {
    if (copy.machine === logMachine.name && !operations) {
      const records = recordsIn(copy, { from, to }, { clock: systemClock(setImmediate) }, (held) => {
        if (from < held.from) note(`Records up to ${held.from - 1} are gone: the log was trimmed.`);
        if (from > held.to)
          note(held.to === 0 ? 'The log has no records.' : `The log ends at record ${held.to}.`);
      });
      return print(records, format);
    }
    const { position } = copy.end;
    const gone = position - copy.entryCount;
    if (from <= gone)
      note(`Entries up to ${gone} are gone: the checkpoint holds only the state that they led to.`);
    if (from > position) note(`The entries end at position ${position}.`);
    return print(operationsIn(copy, { from, to }), format);
  });
}
