import { mkdir, readdir, rename, rm, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { DAMAGED_NAME, logFiles, META_NAME, setAsideFolders } from './directory.ts';
import { DIRECTORY_MODE, syncDirectory } from './disk.ts';
import { ignoring } from './failures.ts';

/** From the first move until a new log is started, the directory opens as DATA_CORRUPT. */
export async function moveLogAside(directory: string): Promise<void> {
  const folder = await makeFolder(directory);
  const move = async (names: readonly string[]): Promise<void> => {
    for (const name of names) await rename(join(directory, name), join(folder, name));
    await syncDirectory(folder);
    await syncDirectory(directory);
  };
  const names = await readdir(directory);
  // The meta file goes first: with it, the segments that are left could pass for a whole log.
  if (names.includes(META_NAME)) await move([META_NAME]);
  await move(logFiles(names));
}

async function makeFolder(directory: string): Promise<string> {
  const damaged = join(directory, DAMAGED_NAME);
  const taken = new Set(await setAsideFolders(directory));
  let number = taken.size + 1;
  while (taken.has(`log-${number}`)) number++;
  const folder = join(damaged, `log-${number}`);
  await mkdir(folder, { recursive: true, mode: DIRECTORY_MODE });
  await syncDirectory(damaged);
  await syncDirectory(directory);
  return folder;
}

export async function discardSetAside(directory: string): Promise<void> {
  const damaged = join(directory, DAMAGED_NAME);
  const folders = await setAsideFolders(directory);
  if (folders.length === 0) return;
  for (const name of folders) await removeFolder(join(damaged, name));
  await syncDirectory(damaged);
  await rmdir(damaged).catch(ignoring('ENOTEMPTY'));
}

/** File by file, since one recursive `rm` of them all would take every pool thread. */
async function removeFolder(folder: string): Promise<void> {
  for (const name of await readdir(folder)) await rm(join(folder, name), { recursive: true });
  await rmdir(folder);
}
