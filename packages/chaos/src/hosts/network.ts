import { REPLICAS } from '../settings.ts';
import { Namespace } from './namespace.ts';

/** Replicas are the hosts of their own numbers, and the clients share the next. */
export const CLIENTS = REPLICAS.length;

export const FIRST_PORT = 7000;

/** Packets from one host that another never sees. */
export interface Drop {
  readonly from: number;
  readonly to: number;
  readonly percent: number;
}

export function addressOf(host: number): string {
  return `10.77.0.${host + 1}`;
}

function ruleFor({ from, percent }: Drop): string {
  const share = percent < 100 ? `numgen random mod 100 < ${percent}` : '';
  return `add rule inet chaos input ip saddr ${addressOf(from)} ${share} drop`;
}

/** Hosts on a bridge. Packets are dropped as they arrive, so that a sender learns nothing from its own kernel. */
export class Network {
  readonly hosts: readonly Namespace[];
  private readonly drops = new Set<Drop>();
  private lastChange: Promise<unknown> = Promise.resolve();

  private constructor(hosts: readonly Namespace[]) {
    this.hosts = hosts;
  }

  static async create(): Promise<Network> {
    const clients = Namespace.own();
    const hub = await Namespace.create();
    const hosts = [...(await Promise.all(REPLICAS.map(() => Namespace.create()))), clients];
    await hub.ip(
      'link add name hub up type bridge',
      ...hosts.flatMap(({ path }, host) => [
        `link add name port${host} type veth peer name eth0 netns ${path}`,
        `link set port${host} master hub up`,
      ]),
    );
    await Promise.all(
      hosts.map(async (namespace, host) => {
        await namespace.ip(
          `address add ${addressOf(host)}/24 dev eth0`,
          'link set eth0 up',
          'link set lo up',
        );
        await namespace.nft(
          'add table inet chaos',
          'add chain inet chaos input { type filter hook input priority 0; }',
        );
      }),
    );
    return new Network(hosts);
  }

  /** Resolves with the function that undoes it. */
  async drop(drops: readonly Drop[]): Promise<() => Promise<void>> {
    for (const drop of drops) this.drops.add(drop);
    await this.rewriteRules(drops);
    return async () => {
      for (const drop of drops) this.drops.delete(drop);
      await this.rewriteRules(drops);
    };
  }

  /** One change at a time, or an older set of rules could land last. */
  private async rewriteRules(changed: readonly Drop[]): Promise<void> {
    const rewrite = (host: number): Promise<void> =>
      this.hosts[host]!.nft(
        'flush chain inet chaos input',
        ...[...this.drops].filter(({ to }) => to === host).map(ruleFor),
      );
    const hosts = [...new Set(changed.map(({ to }) => to))];
    await (this.lastChange = this.lastChange.then(() => Promise.all(hosts.map(rewrite))));
  }
}
