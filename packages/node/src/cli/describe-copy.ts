import type { CopySummary, Replayed } from '../backup/types.ts';
import { printable } from './output.ts';

export function formatTime(time: number): string {
  return new Date(time).toISOString();
}

/** What a backup or a data directory holds, in a few lines. */
export function describeCopy(copy: CopySummary, records: Replayed['records'] = null): string[] {
  const { cluster, generation, machine, position, time, final } = copy;
  const held =
    records && (records.first > records.last ? 'no records' : `records ${records.first} to ${records.last}`);
  return [
    printable(`Cluster ${cluster}, generation ${generation}, machine ${JSON.stringify(machine)}.`),
    `It ends at position ${position}, of ${formatTime(time)}${held ? `, and holds ${held}` : ''}.`,
    ...(final < position ? [`Its replica had seen no receipt beyond position ${final}.`] : []),
  ];
}
