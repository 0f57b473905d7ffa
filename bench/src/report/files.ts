import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { throughputChart } from './charts.ts';
import { formatPage } from './page.ts';
import type { Report } from './report.ts';

/** Returns the path of the page. */
export function writeReport(report: Report, directory: string): string {
  const page = resolve(directory, 'report.html');
  writeFileSync(resolve(directory, 'results.json'), JSON.stringify(report, null, 2));
  writeFileSync(resolve(directory, 'throughput.svg'), throughputChart(report));
  writeFileSync(page, formatPage(report));
  return page;
}
