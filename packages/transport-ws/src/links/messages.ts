import type { PublicKey, Signature } from '@xpaxos/core';

export const LINK_VERSION = 1;
const PREFIX = `xpaxos/${LINK_VERSION}`;

/** A browser hides pings from its page. So a page sends this on an open link, and a replica sends it back. */
export const PROBE = `${PREFIX} probe`;

/** The most that an end may send before it has proved its key. A handshake needs about 450. */
export const MAX_HANDSHAKE_BYTES = 2048;

/** `crossed` is no failure: both replicas dialed at once, and the other connection is the one kept. */
const REFUSALS = [
  'version',
  'malformed',
  'cluster',
  'listener',
  'key',
  'signature',
  'crossed',
  'crowded',
  'full',
  'key-full',
] as const;
export type Refusal = (typeof REFUSALS)[number];

export interface Hello {
  readonly kind: 'hello';
  readonly cluster: string;
  /** A `browser` is a client that cannot see its TLS session, and so cannot sign for it. */
  readonly role: 'replica' | 'client' | 'browser';
  readonly dialer: PublicKey;
  readonly listener: PublicKey;
  readonly nonce: string;
}

/** The dialer sends `hello` and `proof`; the listener answers `challenge` and `welcome`, or `refuse`. */
export type Message =
  | Hello
  | { readonly kind: 'challenge'; readonly nonce: string; readonly signature: Signature }
  | { readonly kind: 'proof'; readonly signature: Signature }
  | { readonly kind: 'welcome' }
  | { readonly kind: 'refuse'; readonly reason: Refusal };

export type Heard = Message | { readonly kind: 'other-version' } | { readonly kind: 'malformed' };

export const NONCE_BYTES = 16;
const hex = (bytes: number): RegExp => new RegExp(`^[0-9a-f]{${2 * bytes}}$`);

/** On the wire a message is one line of words: the version, the kind, then these fields in order. */
const FIELDS: Record<Message['kind'], Record<string, RegExp>> = {
  hello: {
    cluster: hex(16),
    role: /^(replica|client|browser)$/,
    dialer: hex(32),
    listener: hex(32),
    nonce: hex(NONCE_BYTES),
  },
  challenge: { nonce: hex(NONCE_BYTES), signature: hex(64) },
  proof: { signature: hex(64) },
  welcome: {},
  refuse: { reason: new RegExp(`^(${REFUSALS.join('|')})$`) },
};

export function encode(message: Message): string {
  const values: Record<string, string> = { ...message };
  return [PREFIX, message.kind, ...Object.keys(FIELDS[message.kind]).map((name) => values[name])].join(' ');
}

export function decode(text: string): Heard {
  if (text.length > MAX_HANDSHAKE_BYTES) return { kind: 'malformed' };
  const [prefix = '', kind = '', ...words] = text.split(' ');
  if (prefix !== PREFIX) return { kind: /^xpaxos\/\d+$/.test(prefix) ? 'other-version' : 'malformed' };
  if (!Object.hasOwn(FIELDS, kind)) return { kind: 'malformed' };
  const fields = Object.entries(FIELDS[kind as Message['kind']]);
  if (words.length !== fields.length || !fields.every(([, form], at) => form.test(words[at] ?? ''))) {
    return { kind: 'malformed' };
  }
  return { kind, ...Object.fromEntries(fields.map(([name], at) => [name, words[at]])) } as Message;
}

/**
 * The nonces stop a replay, `side` a reflection, and the cluster, the keys and the role stop an end
 * from passing a signature on to get in somewhere else, or as something else. `binding` stops a
 * man in the middle from passing it on unchanged, since his two TLS sessions differ.
 */
export function signedText(
  side: 'dialer' | 'listener',
  hello: Hello,
  listenerNonce: string,
  binding?: string,
): string {
  const { cluster, role, dialer, listener, nonce } = hello;
  const session = binding === undefined || role === 'browser' ? [] : [binding];
  return [PREFIX, 'link', cluster, side, role, dialer, listener, nonce, listenerNonce, ...session].join(' ');
}
