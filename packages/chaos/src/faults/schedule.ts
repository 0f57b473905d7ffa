import { setTimeout as sleep } from 'node:timers/promises';
import type { Random } from '@xpaxos/sim/world/random';
import type { LieName } from '../replica/lies.ts';
import { nameOf, REPLICAS } from '../settings.ts';
import type { Stage } from '../stage.ts';
import { BENIGN_FAULTS, crash, split, type BenignFault } from './benign.ts';
import { damage, DAMAGES, type Damage } from './damage.ts';
import { Deck } from './deck.ts';

const ROUNDS = ['storm', 'storm', 'lying primary', 'liar and damage', 'damage'] as const;
export type Round = (typeof ROUNDS)[number];

/** These go first, since the others soon cost a primary its place. */
const LIES_TO_CLIENTS: readonly LieName[] = ['false replies', 'stale reads'];
const LIES_TO_REPLICAS: readonly LieName[] = [
  'wrong results',
  'equivocation',
  'false reports',
  'withheld messages',
  'changed messages',
];

/**
 * Rounds of faults, each of which must begin on a cluster that has fully recovered. A round with a liar or a
 * damaged disk touches only two replicas, which keeps it within t. A storm has neither, and no limit.
 * Every draw is made before the first wait or from a fork, so that timing cannot shift the schedule.
 */
export class Schedule {
  readonly rounds: Deck<Round>;
  private readonly stage: Stage;
  private readonly random: Random;
  private readonly faults: Deck<BenignFault>;
  private readonly damages: Deck<Damage>;
  private readonly lies: Deck<LieName>;

  constructor(stage: Stage, random: Random) {
    this.stage = stage;
    this.random = random;
    this.rounds = new Deck(ROUNDS, random.fork());
    this.faults = new Deck(BENIGN_FAULTS, random.fork());
    this.damages = new Deck(DAMAGES, random.fork());
    this.lies = new Deck(LIES_TO_REPLICAS, random.fork());
  }

  /** Resolves once every fault is undone, after about `ms`. */
  async play(round: Round, ms: number): Promise<void> {
    const { random, stage } = this;
    // Counted from the primary, since faults that miss the group do little.
    const from = (offset: number): number => (stage.primary + offset) % REPLICAS.length;
    const [first, second] = random.shuffled(REPLICAS).map(from) as [number, number];
    switch (round) {
      case 'storm':
        return this.storm([first, second], ms);
      case 'lying primary':
        await Promise.all([this.lie(from(0), ms), this.harass(from(random.integer(1, 4)), ms, ms / 3)]);
        return;
      case 'liar and damage':
        await Promise.all([this.lie(first, ms), this.damage(second, ms)]);
        return;
      case 'damage':
        await Promise.all([
          this.damage(first, ms),
          random.chance(0.4) ? this.damage(second, ms) : this.harass(second, ms, 0),
        ]);
    }
  }

  private async storm(minority: readonly number[], ms: number): Promise<void> {
    const { random, stage } = this;
    const endsInBlackout = random.chance(0.3);
    const [splitAt, splitMs] = [random.between(0, ms / 2), random.between(ms / 8, ms / 2)];
    const victims = random.shuffled(REPLICAS).slice(random.integer(0, 2));
    await Promise.all([
      sleep(splitAt).then(() => split(stage, minority, splitMs)),
      ...victims.map((victim) => this.harass(victim, ms, random.between(0, ms / 2))),
    ]);
    if (endsInBlackout) await Promise.all(REPLICAS.map((victim) => crash(stage, victim, 0)));
  }

  /** Two benign faults in a row. */
  private async harass(victim: number, ms: number, waitMs: number): Promise<void> {
    const random = this.random.fork();
    const faults = [this.faults.deal(), this.faults.deal()];
    const turnMs = (ms - waitMs) / faults.length;
    await sleep(waitMs);
    for (const fault of faults) {
      const faultMs = turnMs * random.between(0.3, 1);
      await fault(this.stage, victim, faultMs, random);
      await sleep(turnMs - faultMs);
    }
  }

  private async damage(victim: number, ms: number): Promise<void> {
    const { guilt, recording, replicas } = this.stage;
    const [random, how, replica] = [this.random.fork(), this.damages.deal(), replicas[victim]!];
    await sleep(random.between(0, ms / 3));
    guilt.begin(nameOf(victim));
    await replica.kill();
    await recording.during([victim], 'disk', damage(replica.data, how, random.fork()), async () => {
      await sleep(random.between(ms / 8, ms / 2));
      await replica.start();
    });
  }

  private async lie(liar: number, ms: number): Promise<void> {
    const { stage } = this;
    const [random, replica] = [this.random.fork(), stage.replicas[liar]!];
    const turns = [
      ...LIES_TO_CLIENTS.map((lie) => ({ lie, share: 0.08 })),
      ...[1, 2, 3].map(() => ({ lie: this.lies.deal(), share: 0.28 })),
    ];
    stage.guilt.begin(nameOf(liar));
    stage.liar = liar;
    for (const { lie, share } of turns) {
      replica.order({ type: 'lie', lie, seed: random.integer(0, 2 ** 31) });
      await stage.recording.during([liar], 'lie', lie, () => sleep(ms * share));
    }
    // A new process holds nothing of the lies, and must make do with what the liar left on disk.
    await replica.kill();
    stage.liar = undefined;
    await replica.start();
  }
}
