import { init, type EChartsOption } from 'echarts';
import type { Comparison } from '../experiments/comparison.ts';
import type { Timeline } from '../experiments/crashes.ts';
import type { Costs } from '../costs.ts';
import type { Spread } from '../statistics.ts';
import { decimal, whole } from './wording.ts';

const [FULL, HALF] = [920, 450];
const [INK, BLUE, GREY] = ['#1f2933', '#0b5cad', '#9aa5b1'];
const LABEL = { fontSize: 13, color: INK };

/** XPaxos is blue in every chart. The others stay apart for colour-blind readers, and have their own symbols too. */
const LOOKS: Partial<Record<string, readonly [colour: string, symbol: string]>> = {
  xpaxos: ['#3d9be0', 'circle'],
  paxos: ['#009e73', 'rect'],
  pbft: ['#d55e00', 'triangle'],
  zyzzyva: ['#cc79a7', 'diamond'],
  etcd: ['#e69f00', 'emptyRect'],
  nats: ['#8c6d31', 'emptyTriangle'],
  zookeeper: ['#6a51a3', 'emptyDiamond'],
  floor: [GREY, 'emptyCircle'],
};
const lookOf = (system: string): readonly [string, string] => LOOKS[system] ?? [BLUE, 'circle'];
const thousands = (value: number): string => (value >= 1000 ? `${value / 1000}k` : String(value));

function axis(name: string, nameGap: number): object {
  return { name, nameGap, nameLocation: 'middle', axisLabel: { formatter: thousands, hideOverlap: true } };
}

function draw(width: number, height: number, option: EChartsOption): string {
  const chart = init(null, null, { renderer: 'svg', ssr: true, width, height });
  const textStyle = { fontFamily: 'sans-serif', color: INK };
  chart.setOption({ animation: false, backgroundColor: '#fff', textStyle, ...option });
  const svg = chart.renderToSVGString();
  chart.dispose();
  return svg;
}

interface Bars {
  readonly width: number;
  readonly unit: string;
  readonly format: (value: number) => string;
}

/** The bar is the median, and the line spans the repeats. */
function barChart(
  { width, unit, format }: Bars,
  bars: readonly (readonly [system: string, spread: Spread])[],
): string {
  return draw(width, 80 + 32 * bars.length, {
    grid: { left: 96, right: 64, top: width === HALF ? 34 : 12, bottom: 46 },
    xAxis: axis(unit, 28),
    yAxis: { type: 'category', inverse: true, data: bars.map(([system]) => system), axisLabel: LABEL },
    series: [
      {
        type: 'bar',
        barWidth: 20,
        data: bars.map(([system, { median }]) => ({
          value: median,
          itemStyle: { color: lookOf(system)[0] },
        })),
      },
      ...bars.map(([system, { median, min, max }]) => ({
        type: 'line' as const,
        data: [
          [min, system],
          {
            value: [max, system],
            label: { show: true, position: 'right' as const, formatter: format(median), ...LABEL },
          },
        ],
        color: INK,
        symbol: 'rect',
        symbolSize: [1.5, 10],
        lineStyle: { width: 1.5 },
      })),
    ],
  });
}

export function throughputChart({ summaries, settings }: Comparison): string {
  const ranked = summaries.toSorted((a, b) => b.best.perSecond.median - a.best.perSecond.median);
  const unit = `Writes of ${whole(settings.size)} bytes a second`;
  return barChart(
    { width: FULL, unit, format: whole },
    ranked.map(({ system, best }) => [system, best.perSecond]),
  );
}

/** At the fewest writes outstanding that were tried. */
export function firstLatencyChart({ summaries }: Comparison): string {
  const bars = summaries.map(({ system, points }) => [system, points[0]!.p50Ms] as const);
  return barChart(
    { width: HALF, unit: 'p50 latency, ms', format: decimal },
    bars.sort((a, b) => a[1].median - b[1].median),
  );
}

/** Each line joins one system's runs, from the fewest writes outstanding to the most. */
export function latencyChart({ summaries, settings }: Comparison, percentile: 'p50' | 'p99'): string {
  const legendRows = Math.ceil(summaries.length / 5);
  return draw(HALF, 290 + 22 * legendRows, {
    grid: { left: 54, right: 18, top: 18 + 22 * legendRows, bottom: 46 },
    legend: { top: 4, itemWidth: 18, itemHeight: 10 },
    xAxis: axis('Writes a second', 28),
    yAxis: {
      type: settings.topology === 'wide-area' ? 'value' : 'log',
      ...axis(`${percentile} latency, ms`, 38),
    },
    series: summaries.map(({ system, points }) => ({
      type: 'line',
      name: system,
      color: lookOf(system)[0],
      symbol: lookOf(system)[1],
      symbolSize: 8,
      data: points.map((point) => [point.perSecond.median, point[`${percentile}Ms`].median]),
    })),
  });
}

/** A bar for each system, made of the named shares. */
export function sharesChart(
  unit: string,
  bars: readonly { readonly system: string; readonly costs: Costs }[],
  shares: Readonly<Record<string, (costs: Costs) => number>>,
): string {
  const parts = Object.entries(shares);
  const totals = bars.map(({ costs }) => parts.reduce((sum, [, share]) => sum + share(costs), 0));
  return draw(HALF, 80 + 32 * bars.length, {
    grid: { left: 84, right: 56, top: 34, bottom: 46 },
    legend: { top: 4, itemWidth: 12, itemHeight: 12 },
    color: ['#323f4b', '#7b8794', '#cbd2d9'],
    xAxis: { ...axis(unit, 28), splitNumber: 4 },
    yAxis: { type: 'category', inverse: true, data: bars.map(({ system }) => system), axisLabel: LABEL },
    series: parts.map(([name, share], at) => ({
      type: 'bar',
      name,
      stack: 'all',
      barWidth: 20,
      data: bars.map(({ costs }) => share(costs)),
      label: {
        show: at === parts.length - 1,
        position: 'right',
        formatter: ({ dataIndex }: { dataIndex: number }) => decimal(totals[dataIndex]),
        ...LABEL,
      },
    })),
  });
}

/** Bands show when a replica was down, and dashed lines when a view began. */
export function timelineChart(timeline: Timeline, nameOf: (replica: string) => string): string {
  const { perSecond, stepSeconds, crashes, views } = timeline;
  return draw(FULL, 320, {
    grid: { left: 60, right: 20, top: 32, bottom: 46 },
    xAxis: { ...axis('Seconds', 28), max: perSecond.length * stepSeconds, splitLine: { show: false } },
    yAxis: { ...axis('Writes a second', 44), boundaryGap: [0, '12%'] },
    series: {
      type: 'line',
      color: BLUE,
      showSymbol: false,
      data: perSecond.map((rate, step) => [(step + 1 / 2) * stepSeconds, rate]),
      markArea: {
        itemStyle: { color: 'rgba(213, 94, 0, 0.12)' },
        label: { position: 'insideTopRight', color: '#a34700' },
        data: crashes.map(({ replica, at, restartedAt }) => [
          { name: `${nameOf(replica)} down`, xAxis: at },
          { xAxis: restartedAt },
        ]),
      },
      markLine: {
        symbol: 'none',
        lineStyle: { color: GREY },
        label: { formatter: '{b}', color: INK, align: 'left' },
        data: views.map(({ at, group }) => ({ name: group.map(nameOf).join(' + '), xAxis: at })),
      },
    },
  });
}
