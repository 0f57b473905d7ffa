import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { throughputChart } from './charts.ts';
import { formatPage } from './page.ts';
import type { Results } from './results.ts';
import { formatText } from './text.ts';

/** What `directory` already holds, or `empty`. One report names one machine. */
export function earlierResults(directory: string, empty: Results): Results {
  const path = resolve(directory, 'results.json');
  if (!existsSync(path)) return empty;
  const refusal = `Cannot add to ${path}: it is not from this benchmark on this machine. Choose another --out.`;
  let earlier: Partial<Results> | null;
  try {
    earlier = JSON.parse(readFileSync(path, 'utf8')) as Partial<Results> | null;
  } catch (error) {
    throw new Error(refusal, { cause: error });
  }
  if (earlier?.parts && isDeepStrictEqual({ ...earlier, parts: [] }, empty)) return earlier as Results;
  throw new Error(refusal);
}

/** Returns the path of the page. */
export function writeReport(results: Results, directory: string): string {
  const write = (name: string, text: string): void => writeFileSync(resolve(directory, name), text);
  write('results.json', JSON.stringify(results, null, 2));
  write('report.md', formatText(results));
  write('report.html', formatPage(results));
  const headline = results.parts.findLast(({ experiment }) => experiment === 'headline');
  if (headline && 'comparison' in headline) write('throughput.svg', throughputChart(headline.comparison));
  return resolve(directory, 'report.html');
}
