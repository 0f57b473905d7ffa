import { entryLogger, type LogEntry, type Logger } from '@xpaxos/core';
import { printable } from './output.ts';

export type LogFormat = 'text' | 'json';

const FORMATS: Record<LogFormat, (time: string, entry: LogEntry) => string> = {
  text: (time, { level, message }) => `${time} ${level.padEnd(5)} ${printable(message)}`,
  json: (time, { level, event, message, fields }) =>
    JSON.stringify({ time, level, event, message, ...fields }),
};

/** Writes one line for each event. */
export function stderrLogger(format: LogFormat): Logger {
  return entryLogger((entry) => console.error(FORMATS[format](new Date().toISOString(), entry)));
}
