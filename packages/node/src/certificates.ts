import { X509Certificate } from 'node:crypto';
import type { Key } from '@xpaxos/core';
import { pinOf } from '@xpaxos/transport-ws';
import type { NewCluster } from './new-cluster.ts';

/** RFC 5280's way to say that a certificate does not expire. */
const NEVER = new Date('9999-12-31T23:59:59Z');

export async function newCertificate(name: string): Promise<NonNullable<Key['tls']>> {
  // Loaded late: it is large, and nothing else needs it.
  const { generate } = await import('selfsigned');
  const { cert, private: key } = await generate([{ name: 'commonName', value: name }], {
    keyType: 'ec',
    algorithm: 'sha256',
    notAfterDate: NEVER,
  });
  return { cert, key };
}

export function pinIn({ cert }: NonNullable<Key['tls']>): string {
  return pinOf(new X509Certificate(cert));
}

/** Puts a certificate in each replica's key file, and pins it in the cluster file. */
export async function withCertificates(plain: NewCluster): Promise<NewCluster> {
  const keys = new Map(plain.keys);
  const replicas = await Promise.all(
    plain.cluster.replicas.map(async (replica) => {
      const tls = await newCertificate(replica.id);
      keys.set(replica.id, { ...keys.get(replica.id)!, tls });
      return { ...replica, certificate: pinIn(tls) };
    }),
  );
  return { cluster: { ...plain.cluster, replicas }, keys };
}
