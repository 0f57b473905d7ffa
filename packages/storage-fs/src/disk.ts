import { open, rename, unlink } from 'node:fs/promises';
import type { FileHandle } from 'node:fs/promises';
import { dirname } from 'node:path';
import { ignoring, reading } from './failures.ts';

export const FILE_MODE = 0o600;
export const DIRECTORY_MODE = 0o700;
export const ZEROS = Buffer.alloc(256 * 1024);

interface Readable {
  read(into: Buffer, offset: number, length: number, position: number): Promise<{ bytesRead: number }>;
}

type Use<T> = (file: FileHandle) => Promise<T>;

export async function withFile<T>(path: string, flags: string, use: Use<T>): Promise<T> {
  return closeAfter(await open(path, flags, FILE_MODE), use);
}

/** For a file that must be there, so that failing to find it is damage. */
export async function withStoredFile<T>(path: string, flags: 'r' | 'r+', use: Use<T>): Promise<T> {
  return closeAfter(await reading(path, 0, open(path, flags)), use);
}

async function closeAfter<T>(file: FileHandle, use: Use<T>): Promise<T> {
  try {
    return await use(file);
  } finally {
    await file.close();
  }
}

export function syncDirectory(path: string): Promise<void> {
  return withFile(path, 'r', (directory) => directory.sync());
}

/** After a crash `path` is as it was, or whole. `size` may exceed the content, which makes the file sparse. */
export async function replaceFile(path: string, draft: string, content: Buffer, size: number): Promise<void> {
  await withFile(draft, 'w', async (file) => {
    await writeAt(file, 0, [content]);
    await file.truncate(size);
    await file.sync();
  });
  await rename(draft, path);
  await syncDirectory(dirname(path));
}

export function removeFile(path: string): Promise<void> {
  return unlink(path).catch(ignoring('ENOENT'));
}

export async function writeAt(file: FileHandle, position: number, parts: Uint8Array[]): Promise<void> {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const { bytesWritten } = await file.writev(parts, position);
  // libuv goes on after a short write by itself, and hides the error that stopped it.
  if (bytesWritten !== length) {
    throw new Error(`only ${bytesWritten} of ${length} bytes were written, most likely because of ENOSPC`);
  }
}

/** Returns fewer bytes only where the file ends. */
export async function readAt(
  file: Readable,
  path: string,
  position: number,
  length: number,
): Promise<Buffer> {
  const bytes = Buffer.allocUnsafeSlow(length);
  let filled = 0;
  while (filled < length) {
    const at = position + filled;
    const { bytesRead } = await reading(path, at, file.read(bytes, filled, length - filled, at));
    if (bytesRead === 0) break;
    filled += bytesRead;
  }
  return bytes.subarray(0, filled);
}

export function readStart(path: string, length: number): Promise<Buffer> {
  return withStoredFile(path, 'r', (file) => readAt(file, path, 0, length));
}

/** For at most as many bytes as `ZEROS` has. */
export function isBlank(bytes: Buffer): boolean {
  return bytes.equals(ZEROS.subarray(0, bytes.length));
}
