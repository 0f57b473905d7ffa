import { setTimeout as sleep } from 'node:timers/promises';
import type { Random } from '@xpaxos/sim/world/random';
import type { LieName } from '../replica/lies.ts';
import { REPLICAS } from '../settings.ts';
import type { Stage } from '../stage.ts';
import { BENIGN_FAULTS, crash, split, type BenignFault } from './benign.ts';
import { Changes, GENTLE_CHANGES, HARSH_CHANGES, type ChangeName } from './changes.ts';
import { damage, DAMAGES, type Damage } from './damage.ts';
import { Deck } from './deck.ts';

const ROUNDS = ['storm', 'storm', 'lying primary', 'liar and damage', 'liar and change', 'damage'] as const;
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
 * damaged disk takes only two replicas down, which keeps it within t. A storm has neither, and no limit.
 * Every draw is made before the first wait or from a fork, so that timing cannot shift the schedule.
 */
export class Schedule {
  readonly rounds: Deck<Round>;
  private readonly stage: Stage;
  private readonly random: Random;
  private readonly faults: Deck<BenignFault>;
  private readonly damages: Deck<Damage>;
  private readonly lies: Deck<LieName>;
  private readonly changes: Changes;
  private readonly changeDecks: Record<'gentle' | 'harsh' | 'storm', Deck<ChangeName | undefined>>;

  constructor(stage: Stage, random: Random) {
    this.stage = stage;
    this.random = random;
    this.rounds = new Deck(ROUNDS, random.fork());
    this.faults = new Deck(BENIGN_FAULTS, random.fork());
    this.damages = new Deck(DAMAGES, random.fork());
    this.lies = new Deck(LIES_TO_REPLICAS, random.fork());
    this.changes = new Changes(stage, random.fork());
    this.changeDecks = {
      gentle: new Deck([...GENTLE_CHANGES, undefined], random.fork()),
      harsh: new Deck(HARSH_CHANGES, random.fork()),
      storm: new Deck([...HARSH_CHANGES, 'shrink', 'shrink', 'lead', undefined], random.fork()),
    };
  }

  /** Resolves once every fault is undone, after about `ms`. */
  async play(round: Round, ms: number): Promise<void> {
    const { random, stage } = this;
    // Counted from the primary, since faults that miss the group do little.
    const from = (offset: number): number => (stage.primary + offset) % REPLICAS.length;
    const [first, second, third] = random.shuffled(REPLICAS).map(from) as [number, number, number];
    const gentleChange = (): Promise<void> => this.change(this.changeDecks.gentle.deal(), [third], ms);
    switch (round) {
      case 'storm':
        return this.storm([first, second], ms);
      case 'lying primary':
        await Promise.all([
          this.lie(from(0), ms),
          this.harass(from(random.integer(1, 4)), ms, ms / 3),
          gentleChange(),
        ]);
        return;
      case 'liar and damage':
        await Promise.all([this.lie(first, ms), this.damage(second, ms), gentleChange()]);
        return;
      case 'liar and change':
        await Promise.all([this.lie(first, ms), this.change(this.changeDecks.harsh.deal(), [second], ms)]);
        return;
      case 'damage':
        await Promise.all([
          this.damage(first, ms),
          random.chance(0.4) ? this.damage(second, ms) : this.harass(second, ms, 0),
          gentleChange(),
        ]);
    }
  }

  private async storm(minority: readonly number[], ms: number): Promise<void> {
    const { random, stage } = this;
    const endsInBlackout = random.chance(0.3);
    const [splitAt, splitMs] = [random.between(0, ms / 2), random.between(ms / 8, ms / 2)];
    const change = this.changeDecks.storm.deal();
    const hosts = random.shuffled(REPLICAS);
    const changed = hosts.splice(0, change === 'shrink' ? 2 : change ? 1 : 0);
    const victims = hosts.slice(0, random.integer(3, 5));
    await Promise.all([
      this.change(change, changed, ms),
      sleep(splitAt).then(() => split(stage, minority, splitMs)),
      ...victims.map((victim) => this.harass(victim, ms, random.between(0, ms / 2))),
    ]);
    if (endsInBlackout) await Promise.all(REPLICAS.map((victim) => crash(stage, victim, 0)));
  }

  private async change(name: ChangeName | undefined, victims: readonly number[], ms: number): Promise<void> {
    await sleep(this.random.between(0, ms / 2));
    if (name) await this.changes.make(name, victims);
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
    guilt.begin(replica.id);
    await replica.kill();
    await recording.during([victim], 'disk', damage(replica.data, how, random.fork()), async () => {
      await sleep(random.between(ms / 8, ms / 2));
      // It may have lost all that it knew of the members.
      if (this.stage.file) replica.give(this.stage.file);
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
    stage.guilt.begin(replica.id);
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
