import { pardonText, type Notice } from '@xpaxos/core/internal';
import type { Episode } from '../faults/episode.ts';
import type { Saboteur, Stage } from '../faults/saboteur.ts';
import type { SimClient } from '../world/sim-client.ts';
import type { SimReplica } from '../world/sim-replica.ts';
import { suspect } from './claims.ts';
import { DAMAGE } from './damage.ts';
import { Gang } from './gang.ts';
import { LIES, type LieName } from './lies.ts';
import { Plot, type Lie } from './plot.ts';

/** How many views are ended for one lie's sake. */
const MAX_NUDGES = 3;

/** Chooses the liars, decides when they tell which lie, and brings about the views in which it bites. */
export class Conspiracy {
  /** The gang only suffers accidents, so it must end up whole again. */
  readonly isInnocent: boolean;
  private readonly life: Episode;
  private readonly saboteur: Saboteur;
  private readonly stage: Stage;
  private readonly gang: Gang;
  private readonly repertoire: readonly LieName[];
  private admin: SimClient | undefined;

  /** The lying stops when `life` ends. */
  constructor(life: Episode, saboteur: Saboteur, stage: Stage) {
    const { sim, random } = life;
    const { t } = sim.world.roster;
    this.life = life;
    this.saboteur = saboteur;
    this.stage = stage;
    const others = random.shuffled(sim.benign);
    const first = random.chance(0.5) ? [sim.replicas[sim.primary]!] : [];
    const marked = sim.replicas.filter((replica) => !sim.referee.isBenign(replica));
    const count = Math.max(marked.length, random.integer(1, t));
    this.gang = new Gang(life, [...new Set([...marked, ...first, ...others])].slice(0, count));
    this.isInnocent = marked.length === 0 && random.chance(0.15);
    this.repertoire = random
      .shuffled(Object.keys(this.isInnocent ? DAMAGE : LIES) as LieName[])
      .slice(0, random.integer(2, 5));
    sim.world.trace?.('**', `the liars are ${this.gang.members.map(({ name }) => name).join(', ')}`);
    if (random.chance(0.7))
      life.lend(sim.noticeListeners, (host, notice) => this.considerPardon(host, notice));
  }

  /** Tells a lie or two for `ms`. `storm` is the episode in which views may be ended for their sake. */
  lie(ms: number, storm: Episode): void {
    const { sim, random } = this.life;
    const plot = this.life.include(new Plot(this.life, this.gang));
    for (const liar of this.gang.members) if (liar.stoppedBy?.code === 'ANARCHY') liar.start();
    const names = random.shuffled(this.repertoire).slice(0, random.integer(1, 2));
    for (const name of names) {
      sim.world.trace?.('**', `a lie begins: ${name}`);
      this.stage.paths.reach(`lie: ${name}`);
      plot.onEnd(() => sim.world.trace?.('**', `a lie ends: ${name}`));
      LIES[name].tell(plot);
    }
    if (Number.isFinite(ms)) plot.after(ms, () => plot.end());
    this.steer(
      plot,
      storm,
      names.map((name) => LIES[name].needs),
      MAX_NUDGES,
    );
  }

  private steer(plot: Plot, storm: Episode, needs: readonly Lie['needs'][], nudges: number): void {
    const { sim, random, gang } = plot;
    if (storm.isOver || nudges === 0) return;
    const { primary, members } = sim.world.roster.group(sim.view);
    const isPlaced =
      needs.includes('primary') || needs.includes('ex-primary')
        ? gang.has(primary)
        : needs.every((need) => need === 'nothing') || members.some((member) => gang.has(member));
    this.stage.stir();
    if (isPlaced && !needs.includes('view change') && !needs.includes('ex-primary')) return;
    plot.after(this.stage.conditions.stepMs * random.between(0.3, 3), () => {
      if (storm.isOver) return;
      if (random.chance(0.5)) this.saboteur.drag();
      this.endView(plot);
      if (random.chance(0.3)) this.saboteur.lieInWait(1);
      if (!isPlaced) plot.after(plot.deltas(0.5, 2), () => this.steer(plot, storm, needs, nudges - 1));
    });
  }

  private endView(plot: Plot): void {
    const { sim } = plot;
    const liar = this.gang.members.find(
      ({ replica, state }) => state && sim.world.roster.isMember(replica, state.view),
    );
    if (!liar?.state) return this.saboteur.blip();
    const suspects = [...liar.state.suspects, suspect(plot, liar.replica, liar.state.view)];
    plot.send(liar, plot.some(sim.benign), { type: 'view', suspects });
  }

  private considerPardon(host: SimReplica, notice: Notice): void {
    const { life } = this;
    const { sim, random } = life;
    const { adminKey, cluster } = sim.world;
    if (notice.type !== 'fault' || host !== sim.benign[0] || !random.chance(0.7)) return;
    const admin = (this.admin ??= sim.addClient(adminKey));
    const accused = sim.replicas.find(({ id }) => id === sim.world.roster.signerOf(notice.evidence.signed))!;
    life.after(life.deltas(0.5, 4), () => {
      const { roster } = sim.world;
      const { replica } = accused;
      const view = Math.max(sim.view, notice.evidence.signed.view);
      const signature = adminKey.sign(pardonText(cluster.id, roster.epoch, replica, view));
      const pardon = { epoch: roster.epoch, replica, view, admin: adminKey.publicKey, signature };
      sim.world.trace?.('**', `the admin pardons r${replica} up to view ${view}`);
      admin.core.options.send(life.some(roster.everyone), { type: 'status-request', id: 0, pardon });
    });
  }
}
