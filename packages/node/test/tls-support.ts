import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { LocalCluster } from '../../examples/src/demo/local-cluster.ts';
import { newCertificate } from '../src/certificates.ts';
import { CLI, freePorts } from './support.ts';

/** The files of a cluster with pinned certificates. */
export async function newTlsCluster(replicas = 1) {
  const cluster = new LocalCluster(replicas);
  onTestFinished(() => cluster[Symbol.asyncDispose]());
  const hosts = (await freePorts(replicas)).map((port) => `127.0.0.1:${port}`);
  const init = cluster.node(CLI, 'init', cluster.directory, '--tls', '--hosts', hosts.join());
  expect(await init.exited).toMatchObject({ code: 0 });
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
