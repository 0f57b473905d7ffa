import { readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Random } from '@xpaxos/sim/world/random';

export const DAMAGES = ['flip', 'truncate', 'delete', 'wipe'] as const;
export type Damage = (typeof DAMAGES)[number];

/** Chunks outnumber the files of the log, so those are favoured. */
function pickFile(directory: string, random: Random): string {
  const files = readdirSync(directory, { recursive: true, encoding: 'utf8' })
    .sort()
    .map((name) => join(directory, name))
    .filter((path) => statSync(path).isFile() && statSync(path).size > 0);
  const segments = files.filter((path) => path.endsWith('.wal'));
  return random.pick(random.chance(0.6) ? segments : files);
}

/** Damages the data directory of a replica that is down, and says how. */
export function damage(directory: string, how: Damage, random: Random): string {
  if (how === 'wipe') {
    rmSync(directory, { recursive: true });
    return how;
  }
  const path = pickFile(directory, random);
  const done = `${how} ${relative(directory, path)}`;
  if (how === 'delete') {
    rmSync(path);
    return done;
  }
  const bytes = readFileSync(path);
  // Most of a segment may be zeros that nothing has used yet.
  const lastUsed = bytes.findLastIndex((byte) => byte !== 0);
  const offset = random.integer(0, Math.max(0, lastUsed));
  if (how === 'truncate') truncateSync(path, offset);
  else {
    bytes[offset] = bytes[offset]! ^ (1 << random.integer(0, 7));
    writeFileSync(path, bytes);
  }
  return `${done} at ${offset}`;
}
