import { accessSync, constants } from 'node:fs';
import { delimiter, join } from 'node:path';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
export const MISSING_CHROMIUM =
  'Chromium is not on PATH. Install it, or set XPAXOS_CHROMIUM to its executable';

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** The executable that the browser tests and the benchmark drive. */
export function findChromium(): string | undefined {
  if (process.env.XPAXOS_CHROMIUM) return process.env.XPAXOS_CHROMIUM;
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(isExecutable);
}
