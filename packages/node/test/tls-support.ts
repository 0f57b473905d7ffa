import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { LocalCluster } from '../../examples/src/demo/local-cluster.ts';
import { newCertificate } from '../src/cli/certificates.ts';
import { CLI, freePorts } from './support.ts';

/** The files of a single replica with a pinned certificate. */
export async function newTlsCluster() {
  const cluster = new LocalCluster(1);
  onTestFinished(() => cluster[Symbol.asyncDispose]());
  const [port] = await freePorts(1);
  const init = cluster.node(CLI, 'init', cluster.directory, '--tls', '--hosts', `127.0.0.1:${port}`);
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
