import { decodeMessage, unpack, type Evidence, type Notice, type Reason } from '@xpaxos/core/internal';
import { holds } from '../checkers/pages.ts';
import { FAULTS, type FaultName } from '../faults/catalogue.ts';
import { LIES, type LieName } from '../liars/lies.ts';
import { TRICKS } from '../liars/rogue-client.ts';
import type { Simulation } from '../simulation.ts';
import { hasType } from '../world/frames.ts';
import type { Node } from '../world/network.ts';
import { SimReplica } from '../world/sim-replica.ts';
import { CHANGES } from './operator.ts';

// As records, so that a new reason or kind of evidence does not compile until it is listed.
const REASONS: Record<Exclude<Reason, 'selection-drops-final'>, 0> = {
  restarted: 0,
  closing: 0,
  unfit: 0,
  excluded: 0,
  disconnected: 0,
  silent: 0,
  'bad-prepare': 0,
  'bad-bundle': 0,
  'bad-stamp': 0,
  'window-overflow': 0,
  'heads-differ': 0,
  'results-differ': 0,
  'no-receipt': 0,
  censorship: 0,
  'no-start': 0,
  'clock-ahead': 0,
  'confirms-differ': 0,
};
const EVIDENCE: Record<Evidence['type'], 0> = {
  equivocation: 0,
  omission: 0,
  contradiction: 0,
  'wrong-result': 0,
  'wrong-checkpoint': 0,
};

const OTHERS = [
  'tail from: nobody',
  'tail from: follower',
  'tail from: primary',
  'tail cut: invalid-entry',
  'tail cut: future-stamp',
  'pardon',
  'recovering',
  'recovered',
  'diverged',
  'repaired',
  'damage repaired',
  'checkpoint stable',
  'checkpoint transferred',
  'want-reports',
  'fetch',
  'served from disk',
  'forwarded bundle',
  'deferred bundle',
  'call timed out',
  'session closed',
  'embedded call answered',
  'fault before founding',
  'fault aimed at a view change',
  'fault: every replica at once',
  'fault: two sides',
  'delays just within Δ',
  'full send buffers',
  'lying to the end',
  'read answered round the log',
  'read fell back',
  'members disagreed on a read',
  'local read',
  'watch saw a change',
  'tail from a cursor',
  'embedded tail',
  'bounded read ended',
  'reader overtaken',
  'reader overtaken by retention',
  'page served to a reader',
  'page repaired',
  'pages transferred',
  'id repeated',
  'id repeated from disk',
  'id used again after its window',
  'change overtaken',
  'change inherited by a view',
  'epochs skipped',
  'checkpoint of an earlier epoch transferred',
  'new cluster file needed',
] as const;

export type RarePath =
  | (typeof OTHERS)[number]
  | `suspected: ${Reason}`
  | `evidence: ${Evidence['type']}`
  | `fault: ${FaultName}`
  | `lie: ${LieName}`
  | `change: ${(typeof CHANGES)[number]}`
  | `rogue client: ${(typeof TRICKS)[number]}`;

function listed(prefix: string, names: readonly string[]): RarePath[] {
  return names.map((name) => `${prefix}: ${name}` as RarePath);
}

/** All that a long run must reach. */
export const RARE_PATHS: readonly RarePath[] = [
  ...listed('suspected', Object.keys(REASONS)),
  ...listed('evidence', Object.keys(EVIDENCE)),
  ...OTHERS,
  ...listed('fault', Object.keys(FAULTS)),
  ...listed('lie', Object.keys(LIES)),
  ...listed('rogue client', TRICKS),
  ...listed('change', CHANGES),
];

/** Notes what one run reaches. What a liar suspects, selects or sends is left out. */
export class RarePaths {
  readonly reached = new Set<RarePath>();
  /** Those that a benign replica started. */
  readonly views = new Set<string>();
  private readonly sim: Simulation;
  private readonly recovering = new Set<SimReplica>();

  /** Pages in use that a replica asked its peers for. */
  private readonly missed = new Map<string, SimReplica>();
  private lastRead: Buffer | undefined;

  constructor(sim: Simulation) {
    this.sim = sim;
    sim.noticeListeners.add((host, notice) => this.noticed(host, notice));
    sim.world.network.watchers.add((from, _, frame) => this.sent(from, frame));
  }

  reach(path: RarePath): void {
    this.reached.add(path);
  }

  /** For what shows only in the replicas' state. */
  finish(): void {
    for (const { state } of this.recovering) if (state?.recovered) this.reach('recovered');
    for (const [hash, host] of this.missed) if (holds(this.sim, host, hash)) this.reach('page repaired');
    if (this.sim.benign.some(({ state }) => state?.docket.pardons.length)) this.reach('pardon');
  }

  private noticed(host: SimReplica, notice: Notice): void {
    // Only a Byzantine replica loses its disk or gets a wrong result.
    if (notice.type === 'recovering') this.recovering.add(host);
    if (notice.type === 'recovering' || notice.type === 'diverged' || notice.type === 'repaired')
      this.reach(notice.type);
    if (!this.sim.referee.isBenign(host)) return;
    if (notice.type === 'load' && notice.manifest?.listChunks) this.reach('pages transferred');
    this.noticedEpochs(host, notice);
    if (notice.type === 'started') this.views.add(`${host.state?.epoch} ${notice.view}`);
    else if (notice.type === 'checkpointed') this.reach('checkpoint stable');
    else if (notice.type === 'load') this.reach('checkpoint transferred');
    else if (notice.type === 'suspected') this.reach(`suspected: ${notice.complaint.reason}`);
    else if (notice.type === 'fault') this.reach(`evidence: ${notice.evidence.type}`);
    else if (notice.type === 'selected') {
      this.reach(`tail from: ${notice.selection.source}`);
      for (const cut of notice.selection.cuts) this.reach(`tail cut: ${cut}`);
    }
  }

  private noticedEpochs({ state, members }: SimReplica, notice: Notice): void {
    const { roster } = this.sim.world;
    if (notice.type === 'epoch') {
      if (notice.verifier.roster.origin!.previous.cluster !== members) this.reach('epochs skipped');
    } else if (notice.type === 'load' && notice.manifest) {
      if (roster.atPosition(notice.manifest.position).epoch < state!.epoch)
        this.reach('checkpoint of an earlier epoch transferred');
    } else if (notice.type === 'started' && state?.start) {
      const { position } = state.start;
      if (state.log.at(position)?.changing && position !== roster.at(state.epoch)?.base?.position)
        this.reach('change inherited by a view');
    }
  }

  /** A read fell back if its queries turn up in a bundle. */
  private asked(frame: Uint8Array): void {
    if (this.reached.has('read fell back')) return;
    const isOfInterest = hasType(frame, 'read') || (this.lastRead && hasType(frame, 'request'));
    const message = isOfInterest ? decodeMessage(frame, this.sim.world.crypto) : undefined;
    if (message?.type === 'read') this.lastRead = Buffer.from(message.request.operations);
    else if (message?.type === 'request' && Buffer.from(message.bundle.operations).includes(this.lastRead!))
      this.reach('read fell back');
  }

  private wanted(host: SimReplica, frame: Uint8Array): void {
    const message = decodeMessage(frame, this.sim.world.crypto);
    if (message?.type === 'want-chunk' && host.runtime?.pagesInUse?.includes(message.hash))
      this.missed.set(message.hash, host);
  }

  private sent(from: Node, frame: Uint8Array): void {
    if (!(from instanceof SimReplica)) return this.asked(frame);
    if (hasType(frame, 'want-chunk')) return this.wanted(from, frame);
    if (this.sim.referee.byzantine.has(from.replica)) return;
    if (hasType(frame, 'read-failed')) this.reach('members disagreed on a read');
    else if (hasType(frame, 'page')) this.reach('page served to a reader');
    else if (hasType(frame, 'want-reports')) this.reach('want-reports');
    else if (hasType(frame, 'fetch')) this.reach('fetch');
    else if (hasType(frame, 'forward')) this.reach('forwarded bundle');
    else if (hasType(frame, 'entries') && from.disk.isHandingOver) this.reach('served from disk');
    else if (hasType(frame, 'reply') && !this.reached.has('deferred bundle')) {
      const [, [, , answer]] = unpack(frame) as [number, [string, string, Uint8Array]];
      if ((unpack(answer) as unknown[])[0] === 'deferred') this.reach('deferred bundle');
    }
  }
}
