import { spawnSync } from 'node:child_process';

/** The arguments of `unshare`. A user namespace gives anyone else root's rights over the new network alone. */
export const UNSHARE: readonly string[] = process.getuid?.() === 0 ? ['--net'] : ['--map-root-user', '--net'];

/** Debian keeps `nft` off the path of ordinary users. */
export const ENVIRONMENT: NodeJS.ProcessEnv = {
  ...process.env,
  PATH: `${process.env.PATH ?? ''}:/usr/sbin:/sbin`,
};

const PROBE = [
  'ip link add type bridge',
  'ip link add type veth',
  'nft add table inet probe',
  'setpriv --pdeathsig KILL nsenter --net=/proc/self/ns/net true',
].join(' && ');

/** Why this machine cannot host a run, if it cannot. */
export function findObstacle(): string | undefined {
  const { error, status, stderr } = spawnSync('unshare', [...UNSHARE, 'sh', '-c', PROBE], {
    env: ENVIRONMENT,
    encoding: 'utf8',
  });
  return error?.message ?? (status === 0 ? undefined : stderr.trim());
}
