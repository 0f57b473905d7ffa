import { setTimeout as sleep } from 'node:timers/promises';
import {
  XPaxosError,
  type ChangeOptions,
  type Cluster,
  type Membership,
  type NewReplica,
} from '@xpaxos/core';
import type { Random } from '@xpaxos/sim/world/random';
import { generateKey } from 'xpaxos';
import { inTime } from '../checks/recovery.ts';
import { addressOf, FIRST_PORT } from '../hosts/network.ts';
import { nameOf, SETTINGS } from '../settings.ts';
import type { Stage } from '../stage.ts';

/** These take no replica down, so they cost no place in the budget. */
export const GENTLE_CHANGES = ['lead', 'clients'] as const;
/** Each takes its one victim down for a while. */
export const HARSH_CHANGES = ['replace', 'rotate', 'move'] as const;
/** `shrink` takes two victims, and leaves a cluster that tolerates only one liar until it has grown back. */
export type ChangeName = (typeof GENTLE_CHANGES)[number] | (typeof HARSH_CHANGES)[number] | 'shrink';

/** An operator who changes the members amid faults, and repeats each call until it is through. */
export class Changes {
  private readonly stage: Stage;
  private readonly random: Random;
  /** Makes ids and ports fresh. */
  private serial = 0;

  constructor(stage: Stage, random: Random) {
    this.stage = stage;
    this.random = random;
  }

  /** Resolves once five replicas run and vote again. Nothing else may stop or start the victims meanwhile. */
  make(name: ChangeName, victims: readonly number[]): Promise<void> {
    const making = name === 'shrink' ? () => this.shrink(victims) : () => this[name](victims[0]!);
    return this.stage.recording.during(victims, 'members', name, making);
  }

  private async lead(host: number): Promise<void> {
    await this.insist((members, options) => members.lead(this.stage.replicas[host]!.id, options));
  }

  private async clients(): Promise<void> {
    const client = { id: `guest${++this.serial}`, ...(await generateKey()) };
    await this.insist((members, options) => members.addClient(client, options));
    await this.insist((members, options) => members.revokeClient(client.id, options));
  }

  private async replace(host: number): Promise<void> {
    const replica = this.stage.replicas[host]!;
    const old = replica.id;
    await replica.kill();
    const id = await this.join(host);
    await this.insist((members, options) => members.replace(old, id, options));
  }

  private async rotate(host: number): Promise<void> {
    const replica = this.stage.replicas[host]!;
    const made = await generateKey({ tls: true });
    replica.mayBeRemoved = true;
    const file = await this.insist((members, options) => members.rotate(replica.id, made, options));
    await replica.kill();
    replica.give(file, made.key);
    await replica.start();
  }

  private async move(host: number): Promise<void> {
    const replica = this.stage.replicas[host]!;
    const address = this.newAddress(host);
    const file = await this.insist((members, options) => members.move(replica.id, address, options));
    await replica.kill();
    replica.give(file);
    await replica.start();
  }

  private async shrink(hosts: readonly number[]): Promise<void> {
    const leaving = hosts.map((host) => this.stage.replicas[host]!);
    for (const replica of leaving) replica.mayBeRemoved = true;
    const old = leaving.map(({ id }) => id);
    await this.insist((members, options) => members.remove(old, options));
    await Promise.all(leaving.map((replica) => replica.kill()));
    const ids = await Promise.all(hosts.map((host) => this.join(host)));
    await this.insist((members, options) => members.promote(ids, options));
  }

  /** Starts a new standby on a host whose replica is gone, and gives its id. */
  private async join(host: number): Promise<string> {
    const replica = this.stage.replicas[host]!;
    const place = { address: this.newAddress(host), id: `${nameOf(host)}-${this.serial}` };
    const { key, ...shown } = await generateKey({ tls: true });
    const standby: NewReplica = { ...place, ...shown };
    const file = await this.insist((members, options) => members.add(standby, options));
    replica.become(standby.id);
    replica.give(file, key);
    await replica.start();
    return standby.id;
  }

  private newAddress(host: number): string {
    return `${addressOf(host)}:${FIRST_PORT + ++this.serial}`;
  }

  /** Short deadlines interrupt the calls at every step. */
  private insist(call: (members: Membership, options: ChangeOptions) => Promise<Cluster>): Promise<Cluster> {
    const { members, recording } = this.stage;
    let problem = '';
    const repeat = async (): Promise<Cluster> => {
      for (;;) {
        try {
          return await call(members, { timeoutMs: this.random.pick([50, 300, 3000, 6000]) });
        } catch (error) {
          if (!(error instanceof XPaxosError) || !['TIMEOUT', 'NO_QUORUM'].includes(error.code)) throw error;
          recording.count(`calls of members repeated after ${error.code as string}`);
          problem = error.message;
          await sleep(SETTINGS.deltaMs / 4);
        }
      }
    };
    return inTime(repeat(), () => `a change of members is not through: ${problem}`);
  }
}
