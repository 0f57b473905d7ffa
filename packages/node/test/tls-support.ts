import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { LocalCluster } from '../../examples/src/harness/local-cluster.ts';
import { newCertificate } from '../src/certificates.ts';

/** The files of a cluster with pinned certificates. */
export async function newTlsCluster(replicas = 1) {
  const cluster = new LocalCluster(replicas);
  onTestFinished(() => cluster[Symbol.asyncDispose]());
  await cluster.init('--tls');
  return cluster;
}

/** A certificate that stands for the user's own. */
export async function pemFilesFor({ directory }) {
  const { cert, key } = await newCertificate('mine');
  const files = { cert: join(directory, 'cert.pem'), key: join(directory, 'key.pem') };
  writeFileSync(files.cert, cert);
  writeFileSync(files.key, key);
  return { files, cert, key };
}
