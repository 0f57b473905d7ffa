import { logMachine } from '@xpaxos/core';
import { decodeMessage, encodeMessage, type Message } from '@xpaxos/core/internal';
import { Stress } from '../../../sim/src/runs/stress.ts';
import { Simulation } from '../../../sim/src/simulation.ts';
import type { Random } from '../../../sim/src/world/random.ts';
import type { World } from '../../../sim/src/world/world.ts';

/** One of each form that a value can take. */
export const VALUES: readonly unknown[] = [
  {
    text: 'é€😀',
    long: 'x'.repeat(300),
    escaped: '\ud800',
    numbers: [-1, 0.5, -0, NaN, 2 ** 40, -(2n ** 70n)],
  },
  new Map<unknown, unknown>([[new Date(1), new Set([1, null, undefined])]]),
  Object.assign(Object.create(null) as object, { bytes: Uint8Array.of(1, 2, 3), flag: true }),
  '.'.repeat(900),
];

export interface Traffic {
  readonly world: World;
  readonly messages: readonly Message[];
  readonly disks: readonly { readonly records: Uint8Array[]; readonly chunks: Map<string, Uint8Array> }[];
}

/** What a simulated log sends and stores, through a change of view and a transfer, or through random faults. */
export function recordTraffic(seed: number, isStressed: boolean): Traffic {
  const sim = new Simulation(logMachine, {
    seed,
    checkpointBytes: 16 * 1024,
    windowBytes: 64 * 1024,
    maxOperationBytes: 8192,
  });
  const { world } = sim;
  const messages: Message[] = [];
  world.network.watchers.add((_from, _to, frame) => {
    const message = decodeMessage(frame, world.crypto);
    if (message) messages.push(message);
  });
  if (isStressed) {
    const append = (random: Random) =>
      ({ kind: 'command', name: 'append', argument: random.pick(VALUES) }) as const;
    new Stress(sim, append).run('byzantine');
  } else {
    playScript(sim);
  }
  return { world, messages, disks: sim.replicas.map(({ disk }) => disk) };
}

function playScript(sim: Simulation): void {
  const append = (rounds: number): void => {
    for (let round = 0; round < rounds; round++) for (const value of VALUES) sim.commit('append', value);
  };
  sim.settle();
  sim.crash(2);
  append(10);
  sim.restart(2);
  sim.settle();
  sim.crash(sim.primary);
  append(1);
  for (let index = 1; index <= VALUES.length; index++) sim.query('proof', index);
  const requests: Message[] = [
    { type: 'status-request', id: 1, pardon: undefined },
    { type: 'want-news', above: 0 },
    { type: 'want-page', first: 1, hash: sim.world.crypto.hash('') },
  ];
  for (const request of requests) {
    sim.world.network.inject(sim.client, sim.replicas[sim.primary]!, encodeMessage(request));
  }
  sim.run(4 * sim.world.delta);
}
