import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client, ViewEvent } from 'xpaxos';
import { openClients } from '../clients.ts';
import { Deployment } from '../deployment.ts';
import { Ledger } from '../ledger.ts';
import { runLoad } from '../load.ts';
import { published } from '../report/results.ts';
import { Sandbox } from '../sandbox.ts';
import type { Server } from '../sandbox.ts';
import type { Settings } from '../sweep.ts';
import type { Target } from '../system.ts';
import { BYTE_COUNTER, countingOn } from '../systems/xpaxos.ts';
import type { ByteCounter } from '../systems/xpaxos.ts';

/** As many as the paper had clients. */
const OUTSTANDING = 2500;

/** A write must outlast the slowest view change, to be counted late and not as failed. */
const PATIENT = { timeoutMs: 60_000 };

/** Times are in seconds from the start of the load. */
export interface Crash {
  readonly replica: string;
  readonly role: 'primary' | 'follower' | 'passive';
  readonly at: number;
  readonly restartedAt: number;
  /** The longest time without an acknowledgement, from this crash until the next. */
  readonly pause: number;
  /** The view in force just before the next crash. */
  readonly next: ViewEvent;
}

export interface Timeline {
  readonly settings: Omit<Settings, 'dir'>;
  readonly outstanding: number;
  readonly operations: number;
  readonly stepSeconds: number;
  readonly perSecond: readonly number[];
  readonly views: readonly (ViewEvent & { readonly at: number })[];
  readonly crashes: readonly Crash[];
}

/** When acknowledgements came, and the views that the first client saw. */
class Recorder {
  readonly counts: number[] = [];
  readonly views: (ViewEvent & { at: number })[] = [];
  private readonly stepSeconds: number;
  private start = Infinity;
  private last = 0;
  private longestPause = 0;

  constructor(stepSeconds: number) {
    this.stepSeconds = stepSeconds;
  }

  begin(): void {
    this.start = performance.now();
  }

  now(): number {
    return Math.max(0, performance.now() - this.start) / 1000;
  }

  acknowledged(): void {
    const now = this.now();
    const step = Math.floor(now / this.stepSeconds);
    while (this.counts.length <= step) this.counts.push(0);
    this.counts[step]!++;
    this.longestPause = Math.max(this.longestPause, now - this.last);
    this.last = now;
  }

  /** Since it was last asked. A pause that has not ended counts too. */
  takeLongestPause(): number {
    const pause = Math.max(this.longestPause, this.now() - this.last);
    this.longestPause = 0;
    return pause;
  }
}

async function recordedClient(client: Client<ByteCounter>, recorder: Recorder): Promise<Target> {
  return {
    ...(await countingOn(client)),
    async write(payload) {
      const position = await client.commands.write(payload, PATIENT);
      recorder.acknowledged();
      return position;
    },
  };
}

/** As in the paper a follower goes first. At t = 1 each later one is the primary of its time. */
async function crashEach(
  deployment: Deployment,
  servers: Server[],
  recorder: Recorder,
  phase: number,
): Promise<Crash[]> {
  const { replicas } = deployment.network;
  const until = (seconds: number): Promise<void> => sleep(Math.max(0, seconds - recorder.now()) * 1000);
  const crashes: Crash[] = [];
  await until(phase / 2);
  for (const index of replicas.map((_, at) => (at + 1) % replicas.length)) {
    const replica = replicas[index]!;
    const { primary, group } = recorder.views.at(-1)!;
    const role = replica === primary ? 'primary' : group.includes(replica) ? 'follower' : 'passive';
    const at = recorder.now();
    recorder.takeLongestPause();
    await servers[index]!.kill();
    await until(at + phase);
    const restartedAt = recorder.now();
    await deployment.serve(replica, BYTE_COUNTER);
    await until(at + 2 * phase);
    const pause = recorder.takeLongestPause();
    console.error(
      `  ${replica}, the ${role}, crashed and returned: the longest pause was ${pause.toFixed(2)} s`,
    );
    crashes.push({ replica, role, at, restartedAt, pause, next: recorder.views.at(-1)! });
  }
  return crashes;
}

/** Throughput over time, while each XPaxos replica in turn is killed and started again. */
export async function crashInTurn(settings: Settings): Promise<Timeline> {
  const isFar = settings.topology === 'wide-area';
  // For so long a replica is down, and then all are up. The paper's 20 s is `--seconds 2`.
  const phase = Math.max(1, settings.seconds) * (isFar ? 10 : 2.5);
  const stepSeconds = isFar ? 1 : 0.25;
  const recorder = new Recorder(stepSeconds);
  const sandbox = new Sandbox(settings.dir);
  let target: Target | undefined;
  try {
    const deployment = await Deployment.create(sandbox, settings);
    const servers = await Promise.all(
      deployment.network.replicas.map((id) => deployment.serve(id, BYTE_COUNTER)),
    );
    target = await openClients(settings.clients, async (index) => {
      const client = await deployment.connect<ByteCounter>();
      if (index === 0) client.on('view', (view) => recorder.views.push({ ...view, at: recorder.now() }));
      return recordedClient(client, recorder);
    });
    const seconds = (2 * servers.length + 1 / 2) * phase;
    const outstanding = Math.max(...(settings.concurrency ?? [OUTSTANDING]));
    const payload = new Uint8Array(randomBytes(settings.size));
    const load = { payload, concurrency: outstanding, rate: settings.rate, seconds, maxOperations: Infinity };
    recorder.begin();
    const [{ operations }, crashes] = await Promise.all([
      runLoad(target, new Ledger(), load),
      crashEach(deployment, servers, recorder, phase),
    ]);
    const perSecond = Array.from(
      { length: seconds / stepSeconds },
      (_, at) => (recorder.counts[at] ?? 0) / stepSeconds,
    );
    const { views } = recorder;
    return { settings: published(settings), outstanding, operations, stepSeconds, perSecond, views, crashes };
  } catch (error) {
    throw new Error(`${String(error)}\n${sandbox.logs()}`, { cause: error });
  } finally {
    await target?.close();
    await sandbox.close();
  }
}
