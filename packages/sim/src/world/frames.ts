import type { Message } from '@xpaxos/core/internal';

export type MessageType = Message['type'];

/** A frame is `[version, [type, …]]`, and the type is a short string whose first byte holds its length. */
const TYPE_OFFSET = 4;
const SHORT_STRING = 0xa0;

/** Far cheaper than decoding, which matters to whatever looks at every frame. */
export function hasType(frame: Uint8Array, type: MessageType): boolean {
  if (frame[TYPE_OFFSET - 1] !== SHORT_STRING + type.length) return false;
  for (let index = 0; index < type.length; index++) {
    if (frame[TYPE_OFFSET + index] !== type.charCodeAt(index)) return false;
  }
  return true;
}
