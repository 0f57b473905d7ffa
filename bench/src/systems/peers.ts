// What the drivers of other people's systems share.

export const ONLY_LOOPBACK = { missing: 'it is measured only on loopback.' };

export function serverNames(prefix: string, t: number): string[] {
  return Array.from({ length: 2 * t + 1 }, (_, at) => `${prefix}${at}`);
}
