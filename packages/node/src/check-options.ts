import { DEFAULT_SETTINGS, XPaxosError } from '@xpaxos/core';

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
