import type { DashboardState, Happening, ReplicaCard } from '../state.ts';
import { duration, figure, find, setText, showList } from './dom.ts';
import { drawMap, drawThroughput } from './drawings.ts';

const HARMS = { crash: 'Crashed', partition: 'Partitioned', corrupt: 'Corrupted', busy: 'Coming back…' };
const ID_DIGITS = 8;

function showVerdict({ tone, headline, detail }: DashboardState['verdict']): void {
  find('#verdict').dataset.tone = tone;
  setText(find('#headline'), headline);
  setText(find('#detail'), detail);
  document.title = `${headline} · xpaxos`;
}

function showMargin(name: 'untilQuorumLoss' | 'untilAnarchy', { margin }: DashboardState): void {
  const panel = find(`#${name}`);
  const [left, full] = [margin?.[name], margin?.full ?? 0];
  panel.dataset.tone = left === undefined ? 'plain' : left === 0 ? 'bad' : left < full ? 'warn' : 'good';
  setText(find('strong', panel), String(left ?? '–'));
  const pips = Array.from({ length: full }, (_, index) =>
    Object.assign(document.createElement('i'), { className: index < left! ? 'left' : '' }),
  );
  find('.pips', panel).replaceChildren(...pips);
}

function showCard(card: HTMLElement, replica: ReplicaCard, { sabotage }: DashboardState): void {
  const { id, role, tone, figures } = replica;
  Object.assign(card.dataset, { tone, role });
  for (const name of ['id', 'role', 'address', 'note'] as const)
    setText(find(`.${name}`, card), replica[name]);
  const values = figures && [
    figure(figures.applied),
    figure(figures.lag),
    duration(figures.syncMs),
    figure(figures.checkpoint),
  ];
  card.querySelectorAll('dd').forEach((cell, index) => setText(cell, values?.[index] ?? '–'));

  const harm = sabotage?.[id];
  find('.buttons', card).hidden = !sabotage;
  setText(find('.harm', card), harm ? HARMS[harm] : '');
  for (const button of card.querySelectorAll('button')) {
    button.hidden = (button.value === 'restore') !== (harm !== undefined);
    button.disabled = harm === 'busy';
    button.ariaLabel = `${button.textContent} ${id}`;
  }
}

function showHappening(item: HTMLElement, { time, tone, title, details, evidence }: Happening): void {
  item.dataset.tone = tone;
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  setText(find('time', item), isToday ? date.toLocaleTimeString('en-GB') : date.toLocaleDateString('en-CA'));
  setText(find('.title', item), title);
  setText(find('.details', item), details.join('\n'));
  Object.assign(find('a', item), { hidden: evidence === undefined, href: evidence ?? '' });
}

function show(state: DashboardState): void {
  const { cluster, epoch, view, replicas, happenings } = state;
  document.body.classList.remove('stale');
  const kind = state.sabotage ? 'Demo cluster' : 'Cluster';
  setText(find('#facts'), `${kind} ${cluster.slice(0, ID_DIGITS)} · epoch ${epoch} · view ${view ?? '–'}`);
  showVerdict(state.verdict);
  showMargin('untilQuorumLoss', state);
  showMargin('untilAnarchy', state);
  drawThroughput(state.throughput);
  drawMap(state);
  const cards = new Map(replicas.map((replica) => [replica.id, replica]));
  showList(find('#replicas'), '#card', cards, (card, replica) => showCard(card, replica, state));
  showList(
    find('#happenings'),
    '#happening',
    new Map(happenings.map((each) => [each.key, each])),
    showHappening,
  );
}

async function act(id: string, action: string): Promise<void> {
  setText(find('#problem'), '');
  const response = await fetch(`replicas/${id}/${action}`, { method: 'POST' }).catch(() => undefined);
  if (!response?.ok) setText(find('#problem'), (await response?.text()) ?? 'The demo has ended.');
}

find('#replicas').addEventListener('click', ({ target }) => {
  if (target instanceof HTMLButtonElement) void act(target.closest('article')!.dataset.key!, target.value);
});

const events = new EventSource('events');
events.onmessage = ({ data }: MessageEvent<string>): void => show(JSON.parse(data) as DashboardState);
events.onerror = (): void => {
  document.body.classList.add('stale');
  const detail =
    'What is shown below is out of date. The page goes on once the command runs again on this port.';
  showVerdict({ tone: 'plain', headline: 'The dashboard has stopped', detail });
};
