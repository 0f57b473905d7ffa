// A bundle is packed into an entry, and that into a frame. Each layer adds a few bytes to as much as a megabyte, so a
// large result is given margins, and the next layer is written around it instead of copying it.
import { mostBytes, Packer } from './msgpack-write.ts';

const LARGE_BYTES = 64 * 1024;
const MARGIN_BYTES = 2048;

const packer = new Packer();
/** Nothing else shows any of the buffer around these, so it is free to write on. */
const outermost = new WeakSet<Uint8Array>();

function withMargins(bytes: Uint8Array): Uint8Array {
  outermost.add(bytes);
  return bytes;
}

/** The bytes within `plain` whose margins hold all the rest of it. */
function coreOf(plain: unknown, most: number): Uint8Array | undefined {
  if (Array.isArray(plain))
    return plain.reduce<Uint8Array | undefined>((core, item) => core ?? coreOf(item, most), undefined);
  if (!(plain instanceof Uint8Array) || !outermost.has(plain)) return undefined;
  const { buffer, byteOffset, length } = plain;
  return most - length <= Math.min(byteOffset, buffer.byteLength - byteOffset - length) ? plain : undefined;
}

function packAround(core: Uint8Array, plain: unknown): Uint8Array {
  outermost.delete(core);
  packer.hole.bytes = core;
  packer.add(plain);
  packer.hole.bytes = undefined;
  const [rest, { at }] = [packer.take(), packer.hole];
  const whole = new Uint8Array(core.buffer, core.byteOffset - at, rest.length + core.length);
  whole.set(rest.subarray(0, at));
  whole.set(rest.subarray(at), at + core.length);
  return withMargins(whole);
}

/** Makes room for `most` bytes, and takes what `add` then adds. */
function packed(most: number, add: () => void): Uint8Array {
  if (most < LARGE_BYTES) packer.makeRoom(most);
  else packer.makeOwnRoom(most, MARGIN_BYTES);
  add();
  return most < LARGE_BYTES ? packer.take() : withMargins(packer.take());
}

/** Encodes one document, as `Packer.add` does. The result never changes, but may share its `buffer` with others. */
export function pack(plain: unknown): Uint8Array {
  const most = mostBytes(plain);
  const core = most < LARGE_BYTES ? undefined : coreOf(plain, most);
  return core ? packAround(core, plain) : packed(most, () => packer.add(plain));
}

/** Puts documents end to end. The result is like that of `pack`. */
export function joinPacked(first: Uint8Array, others: readonly Uint8Array[]): Uint8Array {
  let length = first.length;
  for (const document of others) length += document.length;
  return packed(length, () => {
    packer.addPacked(first);
    for (const document of others) packer.addPacked(document);
  });
}
