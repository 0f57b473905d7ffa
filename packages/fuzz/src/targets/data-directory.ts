import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** A data directory in memory, by relative path. */
export type Files = Readonly<Record<string, Uint8Array>>;

export function readFiles(directory: string): Files {
  const names = readdirSync(directory, { recursive: true, encoding: 'utf8' }).sort();
  const files = names.filter((name) => !name.endsWith('.tmp') && statSync(join(directory, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, readFileSync(join(directory, name))]));
}

/** Writes in place, so that a storage which has a file open sees the change. */
export function writeFiles(directory: string, files: Files, replaced: Files = {}): void {
  for (const name of Object.keys(replaced)) if (!(name in files)) rmSync(join(directory, name));
  for (const [name, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), bytes);
  }
}
