import { setTimeout as sleep } from 'node:timers/promises';
import { Random } from '@xpaxos/sim/world/random';
import { connect } from 'xpaxos';
import type { Moment } from './checks/guilt.ts';
import { Ledger } from './checks/ledger.ts';
import { checkEqual, inTime, recover } from './checks/recovery.ts';
import { Schedule } from './faults/schedule.ts';
import { filesOf, initCluster } from './hosts/cluster-files.ts';
import { Network } from './hosts/network.ts';
import { Callers } from './load/callers.ts';
import { Load } from './load/load.ts';
import type { ChainsMachine } from './load/machine.ts';
import type { Plan } from './plan.ts';
import { SETTINGS } from './settings.ts';
import { Stage } from './stage.ts';
import { clockTime, Recording } from './timeline/recording.ts';

const CLIENT_COUNT = 4;
const ROUND_MS = 8000;
const SHORTEST_ROUND_MS = 3000;
/** Left at the end for the last recovery. */
const RESERVE_MS = 3000;

/** One run, from an empty network to the last check. */
export class Run {
  readonly recording: Recording = new Recording();
  readonly ledger: Ledger = new Ledger();
  private readonly plan: Plan;
  private readonly onError: (error: unknown) => void;
  private stage: Stage | undefined;

  /** `onError` takes what goes wrong beside `perform`. */
  constructor(plan: Plan, onError: (error: unknown) => void) {
    this.plan = plan;
    this.onError = onError;
  }

  async perform(): Promise<void> {
    const { plan, recording, ledger, onError } = this;
    const random = new Random(plan.seed);
    const network = await Network.create();
    initCluster(plan);
    const admin = await connect<ChainsMachine>(filesOf(plan, 'admin'));
    const stage = (this.stage = new Stage({ plan, network, admin, recording, onError }));
    await Promise.all(stage.replicas.map((replica) => replica.start()));
    const clients = await Promise.all(
      Array.from({ length: CLIENT_COUNT }, () => connect<ChainsMachine>(filesOf(plan, 'client'))),
    );
    const load = new Load(new Callers(clients, random.fork(), recording), ledger, random.fork(), onError);

    await this.recover(stage, load);
    const schedule = new Schedule(stage, random.fork());
    const leftMs = (): number => plan.minutes * 60_000 - recording.now * 1000 - RESERVE_MS;
    do {
      const round = schedule.rounds.deal();
      recording.rounds.push({ name: round, at: recording.now });
      await schedule.play(round, Math.min(ROUND_MS, Math.max(leftMs(), SHORTEST_ROUND_MS)));
      const healedAt = recording.now;
      const { epoch, view } = await this.recover(stage, load);
      const recovered = `recovered in ${(recording.now - healedAt).toFixed(1)} s`;
      const calls = `${recording.counts.get('calls answered') ?? 0} answers, ${ledger.checkedCalls} calls checked`;
      console.log(
        `${clockTime(recording.now)} ${round.padEnd(15)} ${recovered}, epoch ${epoch}, view ${view}, ${calls}`,
      );
      // A replica that was faulty at any moment of a view change counts for the whole of it.
      await sleep(2 * SETTINGS.deltaMs);
    } while (leftMs() >= SHORTEST_ROUND_MS);

    await inTime(load.stop(), () => 'the last calls are still not answered');
    // Once these are answered, no call that timed out is still on its way.
    const closing = Promise.all(clients.map((client) => client.ready({ timeoutMs: Infinity })));
    const chains = await inTime(
      closing.then(() => admin.queries.all(undefined, { timeoutMs: Infinity })),
      () => 'the final state cannot be read',
    );
    ledger.audit(chains);
    await inTime(checkEqual(stage, chains), () => 'a replica has not caught up');
  }

  async killReplicas(): Promise<void> {
    await Promise.all(this.stage?.replicas.map((replica) => replica.kill()) ?? []);
  }

  private async recover(stage: Stage, load: Load): Promise<Moment> {
    this.recording.rounds.push({ name: 'recovery', at: this.recording.now });
    const moment = await recover(stage, () => load.servesEveryClient());
    stage.guilt.end(moment);
    return moment;
  }
}
