import { setTimeout as sleep } from 'node:timers/promises';
import { XPaxosError, type Cluster, type Fault, type Handle, type Membership } from '@xpaxos/core';
import { Violation } from '@xpaxos/sim/checkers/violation';
import { Guilt } from './checks/guilt.ts';
import type { Network } from './hosts/network.ts';
import { ReplicaProcess } from './hosts/replica-process.ts';
import type { Plan } from './plan.ts';
import type { News } from './replica/orders.ts';
import { hostOf, nameOf, REPLICAS, SETTINGS } from './settings.ts';
import type { Recording } from './timeline/recording.ts';

export interface StageParts {
  readonly plan: Plan;
  readonly network: Network;
  readonly admin: Handle;
  readonly recording: Recording;
  readonly onError: (error: unknown) => void;
}

/** The running cluster, and an operator who watches it and pardons whoever is convicted. */
export class Stage {
  readonly replicas: readonly ReplicaProcess[];
  readonly network: Network;
  readonly recording: Recording;
  readonly members: Membership;
  /** The latest cluster file that the operator has heard of, if the members have changed. */
  file: Cluster | undefined;
  readonly guilt: Guilt = new Guilt();
  /** Nothing is promised to this one, so it may stop. */
  liar: number | undefined;
  private readonly parts: StageParts;
  private readonly pardoning = new Set<string>();

  constructor(parts: StageParts) {
    const { plan, network, recording, onError } = (this.parts = parts);
    this.network = network;
    this.recording = recording;
    this.members = parts.admin.members;
    parts.admin.on('members', (file) => (this.file = file));
    this.replicas = REPLICAS.map(
      (replica) =>
        new ReplicaProcess(plan, replica, network.hosts[replica]!, {
          news: (news) => this.heard(news),
          stopped: (how) => {
            if (replica === this.liar) recording.count('stops of a liar');
            else onError(new Violation('no-stop', `${nameOf(replica)} stopped with ${how}; see its log`));
          },
        }),
    );
  }

  get primary(): number {
    return hostOf(this.recording.views.at(-1)?.primary ?? nameOf(0));
  }

  accused(fault: Fault): void {
    this.recording.convicted(fault);
    this.pardon(fault).catch(this.parts.onError);
  }

  private heard(news: News): void {
    if (news.type === 'view') this.recording.viewStarted(news.event);
    else if (news.type === 'fault') this.accused(news.fault);
    else if (news.type === 'count') this.recording.count(news.what);
  }

  private async pardon(fault: Fault): Promise<void> {
    this.guilt.check(fault);
    const { replica } = fault;
    if (this.pardoning.has(replica)) return;
    this.pardoning.add(replica);
    try {
      // Long enough for the exclusion to take effect.
      await sleep(SETTINGS.deltaMs);
      await this.parts.admin.pardon(replica, { timeoutMs: 4 * SETTINGS.deltaMs });
    } catch (error) {
      // Evidence may outlast the replica that it names.
      if (this.replicas[hostOf(replica)]!.id !== replica || this.replicas[hostOf(replica)]!.mayBeRemoved)
        return;
      // Recovery asks again for as long as the evidence stands.
      if (!(error instanceof XPaxosError) || error.code !== 'TIMEOUT') throw error;
    } finally {
      this.pardoning.delete(replica);
    }
  }
}
