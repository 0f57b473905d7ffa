import { newKey, type NewKey } from '@xpaxos/core';
import { nativeCrypto } from '@xpaxos/crypto';
import { newCertificate, pinIn } from './certificates.ts';

/** Makes the key of a new member. With `tls` it holds a certificate too, as a replica needs where links are TLS. */
export async function generateKey(options?: { readonly tls?: boolean | undefined }): Promise<NewKey> {
  const { key, publicKey } = newKey(nativeCrypto);
  if (!options?.tls) return { key, publicKey };
  const tls = await newCertificate('xpaxos');
  return { key: { ...key, tls }, publicKey, certificate: pinIn(tls) };
}
