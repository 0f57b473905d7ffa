import { readFileSync } from 'node:fs';
import { RELAY } from './network/network.ts';
import type { Sandbox } from './sandbox.ts';
import type { Target } from './system.ts';

/** Linux counts a process's time in hundredths of a second, whatever the kernel's own tick. */
const MICROS_PER_TICK = 10_000;

/** CPU is in microseconds. Traffic is what was sent, and is known only where the relay sees every link. */
export interface Costs {
  /** Absent if the load's process is the primary, or the servers are elsewhere. */
  readonly primaryCpu?: number;
  readonly otherReplicasCpu?: number;
  readonly loadCpu?: number;
  readonly messages?: number;
  readonly primaryMessages?: number;
  readonly bytes?: number;
  readonly primaryBytes?: number;
}

const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);

/** User and system time, of all its threads. */
function cpuMicros(pid: number): number {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  // The name before the fields may hold spaces.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return sum(fields.slice(11, 13).map(Number)) * MICROS_PER_TICK;
}

function cpuSoFar(sandbox: Sandbox, { primary }: Target): Costs {
  const { user, system } = process.cpuUsage();
  const pids = sandbox.running();
  if (process.platform !== 'linux' || pids.size === 0) return { loadCpu: user + system };
  const others = [...pids].filter(([name]) => name !== primary && name !== RELAY);
  const primaryPid = pids.get(primary ?? '');
  return {
    ...(primaryPid !== undefined && { primaryCpu: cpuMicros(primaryPid) }),
    otherReplicasCpu: sum(others.map(([, pid]) => cpuMicros(pid))),
    loadCpu: user + system,
  };
}

async function trafficSoFar({ network }: Target): Promise<Costs> {
  const traffic = await network?.traffic();
  if (!traffic) return {};
  const [all, primary] = [Object.values(traffic), traffic[network!.replicas[0]!]!];
  return {
    messages: sum(all.map(({ messages }) => messages)),
    primaryMessages: primary.messages,
    bytes: sum(all.map(({ bytes }) => bytes)),
    primaryBytes: primary.bytes,
  };
}

/** Starts counting. The function that it gives returns the costs since then, for each of `operations`. */
export async function meter(
  sandbox: Sandbox,
  target: Target,
): Promise<(operations: number) => Promise<Costs>> {
  const read = async (): Promise<Costs> => ({
    ...cpuSoFar(sandbox, target),
    ...(await trafficSoFar(target)),
  });
  const before = await read();
  return async (operations) =>
    Object.fromEntries(
      Object.entries(await read()).map(([name, total]: [string, number]) => [
        name,
        (total - before[name as keyof Costs]!) / operations,
      ]),
    );
}
