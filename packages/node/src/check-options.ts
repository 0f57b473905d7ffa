import { DEFAULT_SETTINGS, entryLogger, XPaxosError, type Logger } from '@xpaxos/core';

const LEVELS = ['info', 'warn', 'error'] as const;
/** Of any handle, so that one object can serve for several. */
const KNOWN = [
  ...['cluster', 'key', 'logger', 'crypto', 'transport', 'machine', 'data', 'storage'],
  ...['listen', 'server', 'tls', 'connections', 'acceptNewResults'],
];

/** Ignoring one, such as `retain`, could break a promise that the application counts on. */
export function refuseUnknownOptions(options: object): void {
  const [name] =
    Object.entries(options).find(([key, value]) => value !== undefined && !KNOWN.includes(key)) ?? [];
  if (name === undefined) return;
  const remedy = Object.hasOwn(DEFAULT_SETTINGS, name)
    ? 'Every replica must agree on it, so put it in the cluster file'
    : `The options are ${KNOWN.join(', ')}`;
  throw new XPaxosError('BAD_CONFIG', `There is no option ${JSON.stringify(name)}. ${remedy}.`);
}

/** All replicas may share the logger's fault, such as a full disk, and none may stop for it. */
export function harmless(logger: Logger | undefined): Logger | undefined {
  if (logger === undefined) return undefined;
  if (LEVELS.some((level) => typeof (logger as Partial<Logger> | null)?.[level] !== 'function')) {
    throw new XPaxosError(
      'BAD_CONFIG',
      '"logger" must have the methods info, warn and error, as console does.',
    );
  }
  return entryLogger((logged) => {
    try {
      if (logger.entry) logger.entry(logged);
      else logger[logged.level](logged.message);
    } catch {
      // There is nowhere left to report it.
    }
  });
}
