import type { Cluster } from '../config/cluster.ts';
import { bytesToHex, hexToBytes } from '@noble/hashes/utils.js';
import { XPaxosError } from '../errors.ts';
import type { Crypto } from '../ports.ts';
import { bytes, count, decode, encode, struct, type Codec } from '../wire/codec.ts';

const VERSION = 1;
const envelope = struct({ version: count, content: bytes });

export interface Portable<T> {
  write(value: T): string;
  read(text: string, crypto: Crypto): T;
}

/** The text form of a proof that users keep and hand on. */
export function portable<T>(codec: Codec<T>, refusal: (cause: unknown) => XPaxosError): Portable<T> {
  return {
    write: (value) => bytesToHex(encode(envelope, { version: VERSION, content: encode(codec, value) })),
    read(text, crypto) {
      try {
        const { version, content } = decode(envelope, hexToBytes(text.trim()), crypto);
        if (version === VERSION) return decode(codec, content, crypto);
      } catch (cause) {
        throw refusal(cause);
      }
      throw new XPaxosError('UNSUPPORTED_VERSION', 'This proof has a newer format. Upgrade xpaxos.');
    },
  };
}

/** What to add when a proof fails under the file of a restored cluster. */
export function afterRestore({ generation = 1 }: Cluster, proof: string): string {
  if (generation === 1) return '';
  return ` This cluster was restored from a copy. ${proof} from before the restore needs the old cluster file.`;
}
