import { XPaxosError } from '@xpaxos/core';

const LOWER_HEX = /^[0-9a-f]*$/;

/** One spelling for each key and signature, so that comparing the text compares the bytes. */
export function isHex(text: unknown, bytes: number): boolean {
  return typeof text === 'string' && text.length === 2 * bytes && LOWER_HEX.test(text);
}

export function checkSecretKey(secretKey: string): void {
  if (isHex(secretKey, 32)) return;
  throw new XPaxosError(
    'BAD_CONFIG',
    'The secret key is not 64 lower-case hex digits. Use the key exactly as `xpaxos init` wrote it.',
  );
}
