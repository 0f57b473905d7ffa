import { setTimeout as sleep } from 'node:timers/promises';
import type { Random } from '@xpaxos/sim/world/random';
import { CLIENTS, type Drop } from '../hosts/network.ts';
import { nameOf, REPLICAS, SETTINGS } from '../settings.ts';
import type { Stage } from '../stage.ts';

/** Harms only `victim` and its own links, so it costs one place in the budget. Resolves once it is undone. */
export type BenignFault = (stage: Stage, victim: number, ms: number, random: Random) => Promise<void>;

function between(these: readonly number[], those: readonly number[], percent = 100): Drop[] {
  return these.flatMap((from) => those.map((to) => ({ from, to, percent })));
}

function bothWays(these: readonly number[], those: readonly number[], percent = 100): Drop[] {
  return [...between(these, those, percent), ...between(those, these, percent)];
}

/** Often all of them. */
function someOthers(victim: number, random: Random): number[] {
  const others = random.shuffled([...REPLICAS, CLIENTS].filter((host) => host !== victim));
  return random.chance(0.6) ? others : others.slice(random.integer(1, 3));
}

function namesOf(hosts: readonly number[]): string {
  return hosts
    .toSorted()
    .map((host) => (host === CLIENTS ? 'clients' : nameOf(host)))
    .join(', ');
}

async function dropFor({ network }: Stage, drops: readonly Drop[], ms: number): Promise<void> {
  const heal = await network.drop(drops);
  await sleep(ms);
  await heal();
}

export const BENIGN_FAULTS: readonly BenignFault[] = [
  (stage, victim, ms, random) => {
    const others = someOthers(victim, random);
    return stage.recording.during([victim], 'partition', `from ${namesOf(others)}`, () =>
      dropFor(stage, bothWays([victim], others), ms),
    );
  },

  (stage, victim, ms, random) => {
    const others = someOthers(victim, random);
    const [from, to] = random.shuffled([[victim], others]) as [number[], number[]];
    return stage.recording.during(
      [victim],
      'one-way',
      `nothing from ${namesOf(from)} to ${namesOf(to)}`,
      () => dropFor(stage, between(from, to), ms),
    );
  },

  (stage, victim, ms, random) => {
    const others = someOthers(victim, random);
    const flaps = random.integer(2, 4);
    return stage.recording.during(
      [victim],
      'flapping',
      `${flaps} times from ${namesOf(others)}`,
      async () => {
        for (let flap = 0; flap < flaps; flap++) {
          const downMs = (ms / flaps) * random.between(0.3, 0.8);
          await dropFor(stage, bothWays([victim], others), downMs);
          await sleep(ms / flaps - downMs);
        }
      },
    );
  },

  (stage, victim, ms, random) => {
    const percent = random.pick([5, 15, 30, 50]);
    const others = someOthers(victim, random);
    return stage.recording.during([victim], 'loss', `${percent}% with ${namesOf(others)}`, () =>
      dropFor(stage, bothWays([victim], others, percent), ms),
    );
  },

  (stage, victim, ms) => crash(stage, victim, ms),

  ({ recording, replicas }, victim, ms) =>
    recording.during([victim], 'SIGSTOP', '', async () => {
      replicas[victim]!.signal('SIGSTOP');
      await sleep(ms);
      replicas[victim]!.signal('SIGCONT');
    }),

  ({ recording, replicas }, victim, ms, random) => {
    const skewMs = Math.round(SETTINGS.skewMs * random.pick([-1, 1]) * random.between(0.5, 4));
    return recording.during([victim], 'skew', `${skewMs} ms`, async () => {
      replicas[victim]!.order({ type: 'skew', ms: skewMs });
      await sleep(ms);
      replicas[victim]!.order({ type: 'skew', ms: 0 });
    });
  },
];

export function crash({ recording, replicas }: Stage, victim: number, ms: number): Promise<void> {
  return recording.during([victim], 'SIGKILL', '', async () => {
    await replicas[victim]!.kill();
    await sleep(ms);
    await replicas[victim]!.start();
  });
}

/** Cuts a minority off from the rest, while the clients still reach both sides. */
export function split(stage: Stage, minority: readonly number[], ms: number): Promise<void> {
  const rest = REPLICAS.filter((replica) => !minority.includes(replica));
  return stage.recording.during(minority, 'partition', `from ${namesOf(rest)}`, () =>
    dropFor(stage, bothWays(minority, rest), ms),
  );
}
