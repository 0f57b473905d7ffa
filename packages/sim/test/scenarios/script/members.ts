import { draftChange, proposeChange, sealChange } from '@xpaxos/core/internal';
import type { Stage } from './stage.ts';

/** Replicas by id. An id that is not in the cluster gets a new key. */
export function changeTo(stage: Stage, voters: string, standbys = '') {
  const { world } = stage;
  const { replicas, clients } = world.roster.cluster;
  const configs = (ids: string, standby: boolean) =>
    (ids.match(/\w+/g) ?? []).map((id) => ({
      ...(replicas.find((each) => each.id === id) ?? world.newReplica(id)),
      standby,
    }));
  return draftChange(world.roster, {
    replicas: [...configs(voters, false), ...configs(standbys, true)],
    clients,
  });
}

type Change = ReturnType<typeof changeTo>;

export function sealed({ world }: Stage, change: Change, signer = world.adminKey) {
  return sealChange(change, world.cluster.id, signer, world.crypto);
}

/** Returns a function that runs until the admin has heard of the change. */
export function propose(stage: Stage, change: Change) {
  const admin = stage.addClient(stage.world.adminKey);
  stage.runUntil(() => admin.core.router.view > 0);
  let outcome: unknown;
  proposeChange(admin.core, change, (error) => (outcome = error?.code ?? 'made'));
  return () => {
    stage.runUntil(() => outcome !== undefined, 'the change is never made');
    return outcome;
  };
}

/** Makes a change, starts the new replicas, and waits until all that run are fit in the new epoch. */
export function reconfigure(stage: Stage, voters: string, standbys = '') {
  propose(stage, changeTo(stage, voters, standbys))();
  for (const host of stage.replicas) if (!host.hasRun) host.start();
  const { epoch } = stage.world.roster;
  stage.runUntil(() =>
    stage.replicas.every(
      ({ runtime, state }) =>
        !runtime || (runtime.protocol.standing.isFit && state!.epoch === epoch && state!.start),
    ),
  );
}
