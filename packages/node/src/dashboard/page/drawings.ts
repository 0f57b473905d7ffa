import type { DashboardState, LinkLine } from '../state.ts';
import { duration, figure, find, setText, shape } from './dom.ts';

const CHART_HEIGHT = 100;
const RING = { x: 200, y: 165, radius: 128 };
/** With more, the delays would cover each other. */
const MOST_LABELLED_LINKS = 10;
const MOST_LETTERS = 6;

export function drawThroughput(samples: DashboardState['throughput']): void {
  const points = samples.flatMap((rate, x) => (rate === null ? [] : [{ x, rate }]));
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last) return;
  const peak = Math.max(...points.map(({ rate }) => rate));
  const line = points
    .map(({ x, rate }) => `${x},${CHART_HEIGHT * (0.98 - (0.94 * rate) / (peak || 1))}`)
    .join(' ');
  const chart = find<SVGElement>('#chart');
  chart.setAttribute('viewBox', `0 0 ${samples.length - 1} ${CHART_HEIGHT}`);
  chart.replaceChildren(
    shape('polygon', { points: `${first.x},${CHART_HEIGHT} ${line} ${last.x},${CHART_HEIGHT}` }),
    shape('polyline', { points: line }),
  );
  setText(find('#rate'), figure(last.rate));
  setText(find('#peak'), `peak ${figure(peak)} in the last minute`);
}

const labelOf = ({ state, delayMs }: LinkLine): string => (delayMs === null ? state : duration(delayMs));

export function drawMap({ replicas, links, deltaMs }: DashboardState): void {
  const count = replicas.length;
  // A triangle has more room below its centre than above.
  const drop = count === 3 ? RING.radius / 4 : 0;
  const places = new Map(
    replicas.map(({ id }, index) => {
      const [angle, radius] = [(2 * Math.PI * index) / count, count > 1 ? RING.radius + drop / 2 : 0];
      return [id, { x: RING.x + radius * Math.sin(angle), y: RING.y + drop - radius * Math.cos(angle) }];
    }),
  );
  const size = count > 7 ? 20 : count > 3 ? 30 : 38;
  const lines = links.map(({ ends, state }) => {
    const [a, b] = ends.map((id) => places.get(id)!);
    return shape('line', { class: state, x1: a!.x, y1: a!.y, x2: b!.x, y2: b!.y });
  });
  const labelled = links.length > MOST_LABELLED_LINKS ? [] : links.filter(({ state }) => state !== 'unknown');
  // In an even ring, the middles of opposite links coincide.
  const along = (from: number, to: number): number => from + (to - from) * (count % 2 === 0 ? 0.38 : 0.5);
  const labels = labelled.map((link) => {
    const [a, b] = link.ends.map((id) => places.get(id)!);
    return shape(
      'text',
      { class: `delay ${link.state}`, x: along(a!.x, b!.x), y: along(a!.y, b!.y) },
      labelOf(link),
    );
  });
  const nodes = replicas.map(({ id, role, tone }) => {
    const { x, y } = places.get(id)!;
    const node = shape('g', { 'data-tone': tone, 'data-role': role, transform: `translate(${x} ${y})` });
    const name = id.length > MOST_LETTERS ? `…${id.slice(1 - MOST_LETTERS)}` : id;
    node.append(shape('circle', { r: size }), shape('text', { class: 'name', y: count > 3 ? 0 : -7 }, name));
    if (count <= 3) node.append(shape('text', { class: 'seat', y: 11 }, role));
    return node;
  });
  const map = find<SVGElement>('#map');
  map.classList.toggle('crowded', count > 3);
  map.replaceChildren(...lines, ...labels, ...nodes);
  map.setAttribute(
    'aria-label',
    links.map((link) => `${link.ends.join(' to ')}: ${labelOf(link)}`).join('; ') || 'One replica',
  );
  setText(
    find('#legend'),
    `One way, with the disk sync. A link that takes more than Δ, ${duration(deltaMs)}, counts as a fault.`,
  );
}
