// Which steps each experiment has. An option that is given replaces the experiment's own choice.
import { DEFAULT_UPLINK } from '../network/topology.ts';
import type { Topology } from '../network/topology.ts';
import { EXPERIMENTS } from '../options.ts';
import type { Experiment, Options } from '../options.ts';
import type { Outcome } from '../report/results.ts';
import type { Settings } from '../sweep.ts';
import type { System } from '../system.ts';
import { HEADLINE, PROTOCOLS, SYSTEMS } from '../systems/all.ts';
import { floor } from '../systems/floor/floor.ts';
import { xpaxosEmbedded, xpaxosLog, xpaxosTls } from '../systems/xpaxos.ts';
import { compare } from './comparison.ts';
import { crashInTurn } from './crashes.ts';
import { ninesTable } from './nines.ts';
import { OWN_CLUSTER_BYTES, ownCluster } from './own-cluster.ts';

const KIB = 1024;
const MANY_CLIENTS = 512;
const BOTH_TOPOLOGIES: readonly Topology[] = ['loopback', 'wide-area'];

/** The points of a curve after the lone write, in KiB outstanding. 1 MiB about fills 100 Mbit/s from CA to VA. */
const CURVE_KIB = { near: [64, 512, 4096], far: [256, 1024, 4096] };

export interface Step {
  readonly experiment: Experiment | 'cluster';
  /** Tells it from the experiment's other steps. */
  readonly label: string;
  run(): Promise<Outcome>;
}

const orElse = <Value>(given: Value | undefined, own: readonly Value[]): readonly Value[] =>
  given === undefined ? own : [given];

function settingsOf(options: Options, own: Partial<Settings> = {}): Settings {
  const { seconds, repeats, dir, rate, uplink = DEFAULT_UPLINK } = options;
  const { t = own.t ?? 1, size = own.size ?? KIB, topology = own.topology ?? 'loopback' } = options;
  const { clients = own.clients ?? 1, concurrency = own.concurrency } = options;
  if (options.concurrency && Math.min(...options.concurrency) < clients) {
    throw new Error(`Some of the ${clients} clients would be idle. Raise --concurrency, or lower --clients.`);
  }
  const busy = concurrency && [...new Set(concurrency.map((count) => Math.max(count, clients)))];
  return { t, size, clients, topology, uplink, concurrency: busy, rate, seconds, repeats, dir };
}

function labelOf({ size, t, topology, clients }: Settings): string {
  // The paper's names: kilobytes of request, and of reply.
  const workload = size % KIB === 0 ? `${size / KIB}/0` : `${size} bytes`;
  return [workload, `t = ${t}`, topology, ...(clients > 1 ? [`${clients} clients`] : [])].join(', ');
}

function comparing(
  experiment: Experiment,
  own: readonly System[],
  options: Options,
  settings: Settings,
): Step {
  const systems = options.systems?.map((name) => SYSTEMS.find((system) => system.name === name)!) ?? own;
  return {
    experiment,
    label: labelOf(settings),
    run: async () => ({ comparison: await compare(systems, settings) }),
  };
}

function curve(options: Options, t: number, size: number, topology: Topology): Step {
  const isFar = topology === 'wide-area';
  const counts = CURVE_KIB[isFar ? 'far' : 'near'].map((kib) => Math.min(kib, Math.ceil((kib * KIB) / size)));
  const settings = settingsOf(options, { t, size, topology, concurrency: [1, ...counts] });
  // There the links set the figures, not the machine's noise; and a short run would mostly time the filling of the pipe.
  const oneLongRun = { seconds: 2 * options.seconds, repeats: 1 };
  return comparing('curves', PROTOCOLS, options, isFar ? { ...settings, ...oneLongRun } : settings);
}

/** Loaded late, since no other experiment needs the simulator. */
async function faultMatrix(): Promise<Outcome> {
  const { runFaultMatrix } = await import('@xpaxos/baselines/matrix');
  return { matrix: runFaultMatrix() };
}

const STEPS: Record<Experiment, (options: Options) => Step[]> = {
  headline: (options) => [comparing('headline', HEADLINE, options, settingsOf(options))],
  variants: (options) => [
    comparing(
      'variants',
      [xpaxosLog, xpaxosTls, xpaxosEmbedded],
      options,
      settingsOf(options, { concurrency: [1, 4096] }),
    ),
  ],
  clients(options) {
    const settings = settingsOf(options, { clients: MANY_CLIENTS, concurrency: [1] });
    return [comparing('clients', [...PROTOCOLS, floor], options, settings)];
  },
  curves: (options) =>
    orElse(options.topology, BOTH_TOPOLOGIES).flatMap((topology) =>
      orElse(options.t, [1, 2]).flatMap((t) =>
        orElse(options.size, [KIB, 4 * KIB]).map((size) => curve(options, t, size, topology)),
      ),
    ),
  costs: (options) => [
    comparing(
      'costs',
      PROTOCOLS,
      options,
      settingsOf(options, { topology: 'relayed', concurrency: [1, 2048] }),
    ),
  ],
  crashes: (options) =>
    orElse(options.topology, BOTH_TOPOLOGIES).map((topology) => {
      const settings = settingsOf(options, { topology });
      return {
        experiment: 'crashes',
        label: labelOf(settings),
        run: async () => ({ timeline: await crashInTurn(settings) }),
      };
    }),
  faults: () => [{ experiment: 'faults', label: '', run: faultMatrix }],
  nines: (options) => [
    {
      experiment: 'nines',
      label: '',
      run: async () => ({ nines: await ninesTable(orElse(options.t, [1, 2])) }),
    },
  ],
};

export async function plan(options: Options): Promise<Step[]> {
  const { cluster, key, appendTo, full, only = ['headline'] } = options;
  if ((cluster ?? key ?? appendTo) === undefined) {
    return EXPERIMENTS.filter((name) => full ?? only.includes(name)).flatMap((name) => STEPS[name](options));
  }
  if (cluster === undefined || key === undefined)
    throw new Error('Your own cluster needs both --cluster and --key.');
  const settings = { ...settingsOf(options), totalBytes: OWN_CLUSTER_BYTES };
  const system = await ownCluster({ cluster, key, appendTo });
  return [
    {
      experiment: 'cluster',
      label: '',
      run: async () => ({ comparison: await compare([system], settings) }),
    },
  ];
}
