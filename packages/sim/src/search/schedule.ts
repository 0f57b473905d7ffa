import type { Call } from '../checkers/history.ts';
import { Violation } from '../checkers/violation.ts';
import { Adversary, VIEWS } from './adversary.ts';
import { Cast } from './cast.ts';
import type { Chooser } from './choice-tree.ts';
import { HOP_MS } from './wires.ts';

const VIEW_NUMBERS = Array.from({ length: VIEWS }, (_, index) => index + 1);

/** What a schedule may reach. Counting them shows that a search had something to check. */
export const MILESTONES: readonly string[] = [
  ...VIEW_NUMBERS.map((view) => `view ${view} started`),
  ...VIEW_NUMBERS.map((view) => `a call committed in view ${view}`),
  'calls committed in all three views',
  'the copies prepared different entries for one position',
  'a correct replica proved a fork',
  'a correct replica proved a state loss',
  'a correct member went on without the third report',
  'a correct member selected a tail',
  'the final commit succeeded',
];

/** Longer than a sync and the gap between two pushes to the passive replica. */
const IDLE_MS = 3 * HOP_MS;
const ADD = { kind: 'command', name: 'add', argument: 1 } as const;

export interface Outcome {
  readonly reached: ReadonlySet<string>;
  readonly violation: Violation | undefined;
}

/** One run: found the cluster, attack three views, then have the correct pair commit alone. */
export class Schedule {
  private readonly cast: Cast;
  private readonly adversary: Adversary;
  private readonly reached = new Set<string>();
  private readonly calls: Call[] = [];
  private readonly proposals = new Map<string, string>();

  constructor(twin: number, chooser: Chooser, trace?: (line: string) => void) {
    this.cast = new Cast(twin, trace);
    this.adversary = new Adversary(this.cast, chooser);
  }

  run(): Outcome {
    try {
      this.setUp();
      this.watch();
      while (this.cast.view <= VIEWS) this.attack(this.cast.view);
      this.finish();
      return { reached: this.reached, violation: undefined };
    } catch (error) {
      if (!(error instanceof Violation)) throw error;
      return { reached: this.reached, violation: error };
    }
  }

  /** Opens both sessions, so that from here on a call is one bundle. */
  private setUp(): void {
    const { simulation, clients } = this.cast;
    this.adversary.wires.openAll();
    simulation.runUntil(() => simulation.view === 1, 'the cluster is not founded');
    this.runWhileBusy(1);
    for (const call of clients.map(({ core }) => simulation.submit(ADD, core))) simulation.finish(call);
    this.runWhileBusy(1);
  }

  private attack(view: number): void {
    const { cast, adversary } = this;
    const { simulation } = cast;
    const isOver = (): boolean => cast.view > view;
    adversary.enter(view);
    // A view that cannot start runs into its own timeouts.
    simulation.runUntil(() => isOver() || simulation.view === view, `view ${view} neither starts nor ends`);
    if (isOver()) return;
    this.reached.add(`view ${view} started`);
    for (const { core } of cast.clients) this.calls.push(simulation.submit(ADD, core, () => this.answered()));
    this.runWhileBusy(view);
    if (isOver()) return;
    adversary.endView();
    this.runWhileBusy(view);
    // A copy's SUSPECT may have reached nobody.
    if (!isOver()) adversary.breakConnection();
    simulation.runUntil(isOver, `view ${view} does not end`);
  }

  private runWhileBusy(view: number): void {
    const { simulation } = this.cast;
    const { scheduler } = simulation.world;
    const isOver = (): boolean => this.cast.view > view;
    for (let ms = IDLE_MS; ms > 0 && !simulation.run(ms, isOver);) {
      ms = this.adversary.busyUntil + IDLE_MS - scheduler.now;
    }
  }

  private finish(): void {
    const { simulation } = this.cast;
    const { accusations } = simulation.referee;
    this.adversary.withdraw();
    for (const call of this.calls) simulation.finish(call);
    simulation.settle();
    this.reached.add('the final commit succeeded');
    if (accusations.has(`r${this.cast.twin} fork`)) this.reached.add('a correct replica proved a fork');
    if (accusations.has(`r${this.cast.twin} state-loss`))
      this.reached.add('a correct replica proved a state loss');
    if (VIEW_NUMBERS.every((view) => this.reached.has(`a call committed in view ${view}`)))
      this.reached.add('calls committed in all three views');
  }

  private answered(): void {
    const { message } = this.adversary.latest!;
    if (message.type === 'reply') this.reached.add(`a call committed in view ${message.receipt.view}`);
  }

  private watch(): void {
    const { cast, reached, proposals } = this;
    cast.simulation.noticeListeners.add(({ replica }, notice) => {
      if (replica !== cast.twin && notice.type === 'selected' && notice.selection.tail.length > 0)
        reached.add('a correct member selected a tail');
    });
    this.adversary.onSent = ({ from, message }) => {
      const isTwin = from.replica === cast.twin;
      if (!isTwin && message.type === 'collected' && message.view <= VIEWS && message.reports.length < 3)
        reached.add('a correct member went on without the third report');
      if (!isTwin || message.type !== 'prepare') return;
      const { view, position, head } = message.prepare;
      if ((proposals.get(`${view} ${position}`) ?? head) !== head)
        reached.add('the copies prepared different entries for one position');
      proposals.set(`${view} ${position}`, head);
    };
  }
}
