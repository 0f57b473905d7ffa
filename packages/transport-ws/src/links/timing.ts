const FIRST_REDIAL_MS = 20;
const LONGEST_REDIAL_MS = 500;

/** A timeout is counted in this many beats, so a stall of our own, however long, uses up only one. */
export const BEATS_PER_TIMEOUT = 5;

/** A dial takes five round trips with TLS, or 10Δ at worst. */
export function defaultHandshakeMs(deltaMs: number): number {
  return Math.max(2000, 10 * deltaMs);
}

export function defaultSilenceMs(deltaMs: number): number {
  return Math.max(3000, 20 * deltaMs);
}

/** The jitter keeps the clients of a restarted replica from returning all at once. */
export function redialDelayMs(failures: number): number {
  if (failures === 0) return 0;
  const ceiling = Math.min(LONGEST_REDIAL_MS, FIRST_REDIAL_MS * 2 ** (failures - 1));
  return ceiling * (1 - Math.random() / 4);
}

/** Calls `expire` once this process has been running for `ms`. Returns a function that cancels it. */
export function afterRunningFor(ms: number, expire: () => void): () => void {
  let beats = 0;
  const timer = setInterval(() => {
    if (++beats < BEATS_PER_TIMEOUT) return;
    clearInterval(timer);
    expire();
  }, ms / BEATS_PER_TIMEOUT);
  return () => {
    clearInterval(timer);
  };
}
