import { connectLog, openLog } from 'xpaxos';
import { memoryCluster } from 'xpaxos/testing';
import { closing } from './support.ts';

/** A log in memory, with an admin. `replicas` holds the latest handle of each id. */
export async function startLog(settings = {}, optionsOf = (_id, options) => options) {
  const c = memoryCluster({ checkpointBytes: 64 * 1024, ...settings });
  const replicas = {};
  const open = async (id, file?, more = {}) =>
    (replicas[id] = await closing(openLog(optionsOf(id, { ...c.replica(id, file), ...more }))));
  await Promise.all(c.ids.map((id) => open(id)));
  const admin = await closing(connectLog(c.client('admin')));
  await admin.ready();
  const standBy = async (id) => open(id, await admin.members.add(c.newReplica(id)));
  return { c, replicas, open, admin, members: admin.members, standBy };
}

export const votersOf = ({ replicas }) => replicas.flatMap(({ id, standby }) => (standby ? [] : id)).sort();
export const idsOf = ({ replicas }) => replicas.map(({ id }) => id).sort();
export const epochOf = ({ history }) => history?.changes.length ?? 0;

/** Appends until the returned function is called, which gives what was acknowledged, by index. */
export function keepAppending(log) {
  const acknowledged = [];
  let isOn = true;
  let next = 0;
  const writers = [0, 1, 2].map(async () => {
    while (isOn) {
      const value = `record ${next++}`;
      acknowledged[(await log.append(value)).index - 1] = value;
    }
  });
  return async () => {
    isOn = false;
    await Promise.all(writers);
    return acknowledged;
  };
}

export async function valuesOf(records, count = Infinity) {
  const values = [];
  for await (const { value } of records) if (values.push(value) === count) break;
  return values;
}
