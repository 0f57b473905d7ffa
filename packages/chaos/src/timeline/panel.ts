import { hostOf, nameOf, REPLICAS } from '../settings.ts';
import { markup, type Markup } from './markup.ts';
import { clockTime, type FaultName, type Recording } from './recording.ts';

export const PANEL_SECONDS = 75;

export const COLOURS: Record<FaultName, string> = {
  partition: '#6fa8dc',
  'one-way': '#a9dbe8',
  flapping: '#b4a7d6',
  loss: '#a5d296',
  SIGKILL: '#9a9a9a',
  SIGSTOP: '#d8d3c5',
  skew: '#f5dc6e',
  disk: '#f0a851',
  lie: '#ee8f9c',
  members: '#7fd1c0',
};

const LEFT = 70;
const PER_SECOND = 17;
const WIDTH = PANEL_SECONDS * PER_SECOND;
const LANES_TOP = 22;
const LANE = 26;
const VIEWS_TOP = LANES_TOP + REPLICAS.length * LANE;
const CHART = 80;
const BOTTOM = VIEWS_TOP + LANE + CHART;
const CHARACTER = 5.5;

/** As much of a label as fits. */
function label(text: string, x: number, y: number, width: number): Markup {
  const room = Math.floor((width - 4) / CHARACTER);
  const shown = text.length <= room ? text : room < 4 ? '' : `${text.slice(0, room - 1)}…`;
  return markup`<text x="${x + 2}" y="${y}">${shown}</text>`;
}

/** One stretch of a run, from second `start`. `peak` is the top of the scale of calls. */
export function drawPanel(recording: Recording, start: number, peak: number): Markup {
  const end = Math.min(start + PANEL_SECONDS, recording.now);
  const xOf = (at: number): number => LEFT + (Math.min(Math.max(at, start), end) - start) * PER_SECOND;
  const laneOf = (replica: number): number => LANES_TOP + replica * LANE;
  const stretches = <Event extends { at: number }>(events: readonly Event[]): [Event, number, number][] =>
    events
      .map((event, index): [Event, number, number] => {
        const x = xOf(event.at);
        return [event, x, xOf(events[index + 1]?.at ?? end) - x];
      })
      .filter(([, , width]) => width > 0);

  const rounds = stretches(recording.rounds).map(
    ([{ name }, x, width]) =>
      markup`<rect x="${x}" width="${width}" height="${BOTTOM}" fill="${name === 'recovery' ? '#f3f3f3' : '#fff'}"/>${label(name, x, 14, width)}`,
  );
  const faults = recording.spans
    .filter(({ from, to = end }) => from < end && to > start)
    .flatMap(({ replicas, name, detail, from, to = end }) =>
      replicas.map((replica) => {
        const [x, y, width] = [xOf(from), laneOf(replica), xOf(to) - xOf(from)];
        const title = `${clockTime(from)} ${name} ${detail}`;
        const text = ['lie', 'disk', 'members'].includes(name) ? detail : name;
        return markup`<g><title>${title}</title><rect x="${x}" y="${y}" width="${width}" height="18" fill="${COLOURS[name]}" stroke="#fff" opacity="0.9"/>${label(text, x, y + 13, width)}</g>`;
      }),
    );
  const views = stretches(recording.views).map(([{ epoch, view, primary, group }, x, width]) => {
    const members = group.map(
      (id) =>
        markup`<rect x="${x}" y="${laneOf(hostOf(id)) + 19}" width="${width}" height="${id === primary ? 4 : 1}"/>`,
    );
    return markup`<g><title>epoch ${epoch}, view ${view}: ${group.join(', ')}</title>${members}<rect x="${x}" y="${VIEWS_TOP}" width="${width}" height="18" fill="#dde3ea" stroke="#fff"/>${label(`${epoch}.${view}`, x, VIEWS_TOP + 13, width)}</g>`;
  });
  const convictions = [...recording.convictions.values()]
    .filter(({ at }) => at >= start && at < end)
    .map(({ replica, kind, view, at }) => {
      const y = laneOf(hostOf(replica));
      return markup`<circle cx="${xOf(at)}" cy="${y}" r="4" fill="#b00020"><title>${kind} in view ${view}</title></circle>`;
    });
  const seconds = Array.from({ length: Math.ceil(end - start) }, (_, offset) => start + offset);
  const calls = seconds.map((second) => {
    const [answered, failed] = [recording.calls.answered[second] ?? 0, recording.calls.failed[second] ?? 0];
    const [x, low, high] = [xOf(second), (answered / peak) * CHART, (failed / peak) * CHART];
    return markup`<g><title>${answered} answered, ${failed} failed</title><rect x="${x}" y="${BOTTOM - low}" width="${PER_SECOND - 1}" height="${low}" fill="#3d7a5a"/><rect x="${x}" y="${BOTTOM - low - high}" width="${PER_SECOND - 1}" height="${high}" fill="#d9b8b0"/></g>`;
  });
  const axes = [
    ...REPLICAS.map((replica) => label(nameOf(replica), 0, laneOf(replica) + 13, LEFT)),
    label('epoch.view', 0, VIEWS_TOP + 13, LEFT),
    label(`${peak} calls/s`, 0, BOTTOM - CHART + 8, LEFT + CHARACTER * 2),
    label('0', 0, BOTTOM, LEFT),
    ...seconds.filter((at) => at % 5 === 0).map((at) => label(clockTime(at), xOf(at) - 2, BOTTOM + 14, LEFT)),
  ];
  return markup`<svg viewBox="0 0 ${LEFT + WIDTH} ${BOTTOM + 30}">${[rounds, views, faults, convictions, calls, axes]}</svg>`;
}
