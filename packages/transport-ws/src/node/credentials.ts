import { createPrivateKey, X509Certificate } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { createSecureContext } from 'node:tls';
import { badConfig, logEvent, messageOf } from '@xpaxos/core';
import type { Key, Logger, ReplicaConfig } from '@xpaxos/core';
import type { TlsFiles } from './options.ts';
import { pinOf } from './pin.ts';

export type Credentials = NonNullable<Key['tls']>;

const OPTION = 'The "tls" option';
const MAX_FILE_BYTES = 2 ** 20;
const POLL_MS = 1000;

/** Only the code of a failure is passed on, since its message may quote a key. */
function attempt<Result>(source: string, problem: string, remedy: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw badConfig(source, `${problem} (${(error as NodeJS.ErrnoException).code ?? 'invalid'}). ${remedy}`);
  }
}

/** Node accepts an empty key, or one of another type than the certificate's, and then fails every handshake. */
function check({ cert, key }: Credentials, source: string): X509Certificate {
  const leaf = attempt(
    source,
    '"cert" is not a certificate',
    'Give it as PEM',
    () => new X509Certificate(cert),
  );
  const secret = attempt(source, '"key" is not a private key', 'Give it as PEM, without a passphrase', () =>
    createPrivateKey(key),
  );
  if (!leaf.checkPrivateKey(secret)) {
    throw badConfig(
      source,
      '"key" does not belong to "cert". Give a pair, with your own certificate first in its chain',
    );
  }
  attempt(source, 'TLS cannot use the certificate', 'Check its chain and the size of its key', () =>
    createSecureContext({ cert, key }),
  );
  return leaf;
}

function read(files: TlsFiles, name: keyof TlsFiles): string {
  // The path is left out, since it may be the key itself.
  return attempt(
    OPTION,
    `the "${name}" file cannot be read`,
    'Give the path of a PEM file of at most 1 MiB',
    () => {
      const stats = statSync(files[name]);
      if (!stats.isFile() || stats.size > MAX_FILE_BYTES) throw new RangeError();
      return readFileSync(files[name], 'utf8');
    },
  );
}

const readBoth = (files: TlsFiles): Credentials => ({ cert: read(files, 'cert'), key: read(files, 'key') });

/** What a replica shows on a port of its own, or undefined if it is dialed without TLS. */
export function credentialsFor(
  { id, certificate }: ReplicaConfig,
  files: TlsFiles | undefined,
  pinned: Credentials | undefined,
): Credentials | undefined {
  if (certificate === undefined) {
    if (!files) return undefined;
    throw badConfig(
      OPTION,
      `${id} is dialed without TLS. Set its "certificate" to "supplied" in the cluster file`,
    );
  }
  if (files) {
    const supplied = readBoth(files);
    check(supplied, OPTION);
    return supplied;
  }
  if (pinned && pinOf(check(pinned, 'The key file\'s "tls"')) === certificate) return pinned;
  throw badConfig(
    `Replica ${id}`,
    'its key file does not hold the "certificate" that the cluster file names. Use the whole key file that ' +
      '`xpaxos init` wrote, or give your own certificate with the "tls" option, or --tls-cert and --tls-key',
  );
}

/**
 * Calls `use` whenever the files hold a new, sound pair, until the returned function is called. They are read and
 * not watched, because certbot and Kubernetes renew by swapping symbolic links.
 */
export function followFiles(
  files: TlsFiles,
  first: Credentials,
  use: (credentials: Credentials) => void,
  logger: Logger | undefined,
): () => void {
  let seen = first;
  let lastProblem: string | undefined;
  const reload = (): void => {
    const next = readBoth(files);
    if (next.cert === seen.cert && next.key === seen.key) return;
    [seen, lastProblem] = [next, undefined];
    const { validTo } = check(next, OPTION);
    if (Date.parse(validTo) < Date.now()) throw badConfig(OPTION, `"cert" expired on ${validTo}. Renew it`);
    use(next);
    logEvent(
      logger,
      'certificate_reloaded',
      `Reloaded the TLS certificate, which is valid until ${validTo}.`,
    );
  };
  const timer = setInterval(() => {
    try {
      reload();
    } catch (error) {
      const problem = messageOf(error);
      if (problem !== lastProblem)
        logEvent(logger, 'certificate_kept', `Keeping the old TLS certificate. ${problem}`);
      lastProblem = problem;
    }
  }, POLL_MS).unref();
  return () => clearInterval(timer);
}
