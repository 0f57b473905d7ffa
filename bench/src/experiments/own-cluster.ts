import { readFileSync } from 'node:fs';
import type { ClusterFile } from 'xpaxos';
import { openClients } from '../clients.ts';
import { library } from '../deployment.ts';
import type { System, Target } from '../system.ts';
import { appendingTo, countingOn, xpaxosLog } from '../systems/xpaxos.ts';
import type { ByteCounter } from '../systems/xpaxos.ts';

export const OWN_CLUSTER_BYTES = 2 ** 30;

export interface Access {
  readonly cluster: string;
  readonly key: string;
  /** The id of the cluster whose log may be written to. */
  readonly appendTo?: string | undefined;
}

/** Asks with a query, which changes nothing. A command would run before its mismatch was seen. */
async function runs(name: string, query: string, { cluster, key }: Access): Promise<boolean> {
  const { connect, XPaxosError } = await library();
  await using client = await connect({ cluster, key, machine: { name, version: 1 } });
  try {
    await client.queries[query]!();
    return true;
  } catch (error) {
    if (error instanceof XPaxosError && error.code === 'MACHINE_MISMATCH') return false;
    throw error;
  }
}

function checkConsent({ id }: ClusterFile, appendTo: string | undefined): void {
  if (appendTo?.toLowerCase() === id.toLowerCase()) return;
  throw new Error(
    appendTo === undefined
      ? 'This cluster runs a log, and nothing was written to it. The benchmark would append up to 1 GiB of random records: ' +
          'every reader would get them, and retention could drop real records to make room. ' +
          `If this log is there to be thrown away, add --append-to ${id}`
      : `--append-to names another cluster than the cluster file does, so nothing was written. Check both.`,
  );
}

/** The ledger counts from an empty cluster. */
async function countingFromNow(target: Target): Promise<Target> {
  const before = (await target.applied()).operations;
  return {
    ...target,
    write: async (payload, writer) => (await target.write(payload, writer))! - before,
    applied: async () => ({ operations: (await target.applied()).operations - before }),
  };
}

/** Refuses any cluster that may hold real data, unless it is a log and its id was given. */
export async function ownCluster(access: Access): Promise<System> {
  const isLog = await runs('xpaxos.log', 'lastIndex', access);
  if (!isLog && !(await runs('byte-counter', 'totals', access))) {
    throw new Error(
      'This cluster runs a machine of its own, which the benchmark never calls. ' +
        'Start another on the same hosts, with --machine bench/src/systems/byte-counter.js or --machine log.',
    );
  }
  // The library has checked the file by now. It allows a byte order mark, which `trim` removes.
  const file = JSON.parse(readFileSync(access.cluster, 'utf8').trim()) as ClusterFile;
  if (isLog) checkConsent(file, access.appendTo);
  const { connect, connectLog } = await library();
  const member = { cluster: access.cluster, key: access.key };
  const open = async (): Promise<Target> =>
    isLog ? appendingTo(await connectLog(member)) : countingOn(await connect<ByteCounter>(member));
  return {
    name: 'your cluster',
    concurrencies: xpaxosLog.concurrencies,
    describe: () => ({
      description: `${isLog ? 'a log' : 'the byte counter'}, on ${file.replicas.length} replicas.`,
    }),
    start: async (_, { clients }) => countingFromNow(await openClients(clients, open)),
  };
}
