import type { ClientConfig, ReplicaConfig } from '@xpaxos/core';
import { draftChange, proposeChange, type Roster } from '@xpaxos/core/internal';
import type { Episode } from '../faults/episode.ts';
import type { Saboteur, Stage } from '../faults/saboteur.ts';
import type { SimClient } from '../world/sim-client.ts';
import type { SimReplica } from '../world/sim-replica.ts';

export const CHANGES = [
  'add',
  'replace',
  'grow',
  'shrink',
  'remove',
  'reorder',
  'rotate',
  'clients',
] as const;

interface Wanted {
  readonly voters: readonly ReplicaConfig[];
  readonly standbys: readonly ReplicaConfig[];
  readonly clients: readonly ClientConfig[];
}

type Step = (now: Wanted) => Partial<Wanted> | undefined;

const MAX_STANDBYS = 2;

/**
 * Changes the members throughout a storm, and has faults strike as it does. It takes no care to put live replicas
 * first. The cluster never gets smaller than it began, so the run's budget of faults holds in every epoch.
 */
export class Operator {
  private readonly storm: Episode;
  private readonly saboteur: Saboteur;
  private readonly stage: Stage;
  private readonly admin: SimClient;
  /** Replicas whose key is being replaced, which counts as a fault. */
  private readonly rotating = new Set<SimReplica>();
  private pending = 0;

  constructor(storm: Episode, saboteur: Saboteur, stage: Stage) {
    const { sim } = storm;
    this.storm = storm;
    this.saboteur = saboteur;
    this.stage = stage;
    this.admin = sim.addClient(sim.world.adminKey);
    storm.every(0.3, 2, () => this.act());
    storm.every(0.2, 3, () => this.startNewcomers());
  }

  /** After the storm: sees the last change through, and gives a new file to whoever can no longer follow. */
  finish(): void {
    const { sim } = this.storm;
    sim.runUntil(() => {
      this.startNewcomers();
      for (const host of sim.replicas) if (host.running && this.isStranded(host)) this.refile(host);
      return this.pending === 0;
    }, 'a change of members gets no answer');
    this.startNewcomers();
    for (const host of sim.hosts) if (!sim.isListed(host)) host.crash();
  }

  private isStranded({ runtime }: SimReplica): boolean {
    const { sim } = this.storm;
    const { roster } = runtime!.client.options.verifier;
    const knows = (peer: SimReplica): boolean => peer.runtime !== runtime && sim.isListed(peer, roster);
    return roster.epoch < sim.world.roster.epoch && !sim.benign.some(knows);
  }

  private refile(host: SimReplica): void {
    this.stage.paths.reach('new cluster file needed');
    host.crash();
    host.file = this.storm.sim.world.roster.file;
    host.start();
  }

  private startNewcomers(): void {
    const { sim } = this.storm;
    for (const host of sim.replicas) {
      if (!host.hasRun) host.start();
      if (!this.rotating.has(host) || (this.pending > 0 && sim.isListed(host))) continue;
      if (!sim.isListed(host)) host.crash();
      host.start();
      this.rotating.delete(host);
      this.saboteur.budget.release(host, 0);
    }
  }

  private act(): void {
    const { random, sim } = this.storm;
    const { roster } = this.admin.core.options.verifier;
    // Now and then two changes compete for the end of one epoch.
    if (this.pending > (random.chance(0.2) ? 1 : 0) || roster.epoch < sim.world.roster.epoch) return;
    const { replicas, clients } = roster.cluster;
    const now = { voters: replicas.slice(0, roster.n), standbys: replicas.slice(roster.n), clients };
    const weighted = [...CHANGES, 'add', 'replace', 'replace', 'grow', 'grow'] as const;
    for (const name of random.shuffled(weighted)) {
      const changed = this.steps[name](now);
      if (changed) return this.propose(name, roster, { ...now, ...changed });
    }
  }

  private propose(name: (typeof CHANGES)[number], roster: Roster, wanted: Wanted): void {
    const { random, sim } = this.storm;
    const voters = name === 'reorder' || random.chance(0.3) ? random.shuffled(wanted.voters) : wanted.voters;
    const replicas = [
      ...voters.map((config) => ({ ...config, standby: false })),
      ...wanted.standbys.map((config) => ({ ...config, standby: true })),
    ];
    sim.world.trace?.('**', `the admin proposes to ${name}: ${replicas.map(({ id }) => id).join(' ')}`);
    if (random.chance(0.4)) this.saboteur.attack();
    else this.stage.stir();
    this.pending++;
    proposeChange(this.admin.core, draftChange(roster, { replicas, clients: wanted.clients }), (error) => {
      this.pending--;
      this.stage.paths.reach(error ? 'change overtaken' : `change: ${name}`);
    });
  }

  private hostOf({ id }: ReplicaConfig): SimReplica {
    return this.storm.sim.replicas.find(({ name }) => name === id)!;
  }

  private fit(configs: readonly ReplicaConfig[]): ReplicaConfig[] {
    const isFit = (config: ReplicaConfig): boolean => {
      const { runtime, state } = this.hostOf(config);
      return runtime?.protocol.standing.isFit === true && state!.epoch > 0;
    };
    return this.storm.random.shuffled(configs.filter(isFit));
  }

  private readonly steps: Record<(typeof CHANGES)[number], Step> = {
    add: ({ standbys }) =>
      standbys.length < MAX_STANDBYS
        ? { standbys: [...standbys, this.storm.sim.world.newReplica()] }
        : undefined,
    replace: ({ voters, standbys }) => {
      const [[incoming], outgoing] = [this.fit(standbys), this.storm.random.pick(voters)];
      return (
        incoming && {
          voters: voters.map((config) => (config === outgoing ? incoming : config)),
          standbys: standbys.map((config) => (config === incoming ? outgoing : config)),
        }
      );
    },
    grow: ({ voters, standbys }) => {
      const incoming = this.fit(standbys).slice(0, 2);
      if (incoming.length < 2 || voters.length > this.storm.sim.world.cluster.replicas.length)
        return undefined;
      return {
        voters: [...voters, ...incoming],
        standbys: standbys.filter((each) => !incoming.includes(each)),
      };
    },
    shrink: ({ voters, standbys }) => {
      const staying = this.fit(voters).slice(0, voters.length - 2);
      if (staying.length < this.storm.sim.world.cluster.replicas.length) return undefined;
      return {
        voters: staying,
        standbys: [...standbys, ...voters.filter((each) => !staying.includes(each))],
      };
    },
    // A liar stays, so that it can go on lying.
    remove: ({ standbys }) => {
      const { sim, random } = this.storm;
      const hasVoted = ({ id }: ReplicaConfig): boolean =>
        sim.world.cluster.replicas.some((each) => each.id === id);
      const leaving = standbys.find(
        (config) => sim.referee.isBenign(this.hostOf(config)) && (hasVoted(config) || random.chance(0.1)),
      );
      return leaving && !this.rotating.has(this.hostOf(leaving))
        ? { standbys: standbys.filter((config) => config !== leaving) }
        : undefined;
    },
    reorder: () => ({}),
    rotate: ({ voters }) => {
      const { sim, random } = this.storm;
      const chosen = random.pick(voters);
      const host = this.hostOf(chosen);
      if (!sim.referee.isBenign(host) || this.rotating.has(host) || !this.saboteur.budget.allows(host))
        return undefined;
      this.saboteur.budget.charge(host);
      this.rotating.add(host);
      return { voters: voters.map((each) => (each === chosen ? sim.world.newReplica(each.id) : each)) };
    },
    clients: ({ clients }) => {
      const kept = clients.filter(({ id }) => id !== 'guest');
      const { publicKey } = this.storm.sim.world.newKey();
      return {
        clients: kept.length < clients.length ? kept : [...kept, { id: 'guest', role: 'client', publicKey }],
      };
    },
  };
}
