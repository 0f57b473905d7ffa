import { XPaxosError } from '../errors.ts';
import { unlessMalformed } from './codec.ts';
import { WIRE_VERSION } from './messages.ts';
import { unpack } from './msgpack.ts';

/** For a link's first frame, if it did not decode. In every release a frame is an array that begins with its wire version. */
export function wireMismatch(frame: Uint8Array, sender: string): XPaxosError | undefined {
  const parts = unlessMalformed(() => unpack(frame));
  const version: unknown = Array.isArray(parts) ? parts[0] : undefined;
  if (!Number.isSafeInteger(version) || version === WIRE_VERSION) return undefined;
  return new XPaxosError(
    'UNSUPPORTED_VERSION',
    `${sender} speaks wire version ${version as number}, and this release speaks ${WIRE_VERSION}. Run the same release of xpaxos on both ends.`,
  );
}
