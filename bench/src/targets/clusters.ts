import { Deployment, REPLICAS } from '../deployment.ts';
import type { RigOptions } from '../endurance/rig.ts';
import type { Sandbox } from '../sandbox.ts';
import { DEFAULT_SETUP } from '../system.ts';
import { etcd } from '../systems/etcd.ts';

export const PATIENT = { timeoutMs: 60_000 };

export interface TargetOptions extends RigOptions {
  readonly repeats: number;
}

/** Three replicas, less the one that the caller will embed. */
export async function deploy(sandbox: Sandbox, machine: string, embedded?: string): Promise<Deployment> {
  const deployment = await Deployment.create(sandbox);
  await Promise.all(REPLICAS.filter((id) => id !== embedded).map((id) => deployment.serve(id, machine)));
  return deployment;
}

export function requireEtcd(): void {
  const found = etcd.describe(DEFAULT_SETUP);
  if ('missing' in found) throw new Error(found.missing);
}
