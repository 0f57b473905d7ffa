import { readFileSync } from 'node:fs';
import { DEFAULT_LIMITS, type ConnectionLimits } from '../links/limits.ts';

/** For the log, checkpoints, links between replicas and Node itself. */
const RESERVED = 256;

/** Infinity where the system does not say. */
export function openFileLimit(): number {
  try {
    return Number(/^Max open files +(\d+)/m.exec(readFileSync('/proc/self/limits', 'utf8'))?.[1] ?? Infinity);
  } catch {
    return Infinity;
  }
}

/** Lowers the limits until connections cannot use up the descriptors. Under 1,024, one key still gets 512. */
export function limitsWithin(descriptors: number, wanted: Partial<ConnectionLimits>): ConnectionLimits {
  const spare = Math.max(descriptors - RESERVED, Math.floor(descriptors / 4));
  const maxHandshakes = Math.min(wanted.maxHandshakes ?? DEFAULT_LIMITS.maxHandshakes, Math.ceil(spare / 4));
  const maxClients = Math.min(wanted.maxClients ?? DEFAULT_LIMITS.maxClients, spare - maxHandshakes);
  // By default one key leaves room for the others.
  const share = Math.min(DEFAULT_LIMITS.maxClientsPerKey, Math.ceil((maxClients * 8) / 9));
  return { maxHandshakes, maxClients, maxClientsPerKey: wanted.maxClientsPerKey ?? share };
}
