import { open } from 'node:fs/promises';
import type { FileHandle } from 'node:fs/promises';

export const FILE_MODE = 0o600;
export const ZEROS = Buffer.alloc(256 * 1024);

export async function withFile<T>(
  path: string,
  flags: string,
  use: (file: FileHandle) => Promise<T>,
): Promise<T> {
  const file = await open(path, flags, FILE_MODE);
  try {
    return await use(file);
  } finally {
    await file.close();
  }
}

export function syncDirectory(path: string): Promise<void> {
  return withFile(path, 'r', (directory) => directory.sync());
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
export async function readAt(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const bytes = Buffer.allocUnsafeSlow(length);
  let filled = 0;
  while (filled < length) {
    const { bytesRead } = await file.read(bytes, filled, length - filled, position + filled);
    if (bytesRead === 0) break;
    filled += bytesRead;
  }
  return bytes.subarray(0, filled);
}

/** For at most as many bytes as `ZEROS` has. */
export function isBlank(bytes: Buffer): boolean {
  return bytes.equals(ZEROS.subarray(0, bytes.length));
}
