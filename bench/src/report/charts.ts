import { init, type EChartsOption } from 'echarts';
import type { Report } from './report.ts';
import { whole } from './wording.ts';

const WIDTH = 760;
const INK = '#1f2933';

/** xpaxos is blue, and the floor grey. All stay apart for colour-blind readers, and each line has its own symbol too. */
const OUR_COLOURS = ['#0b5cad', '#56b4e9', '#c3ccd6'];
const PEER_COLOURS = ['#e69f00', '#009e73', '#cc79a7'];
const SYMBOLS = ['circle', 'rect', 'triangle', 'diamond', 'roundRect', 'emptyCircle'];

function colourOf({ systems }: Report, name: string): string {
  const { peer } = systems.find((system) => system.name === name)!;
  const colours = peer ? PEER_COLOURS : OUR_COLOURS;
  const place = systems.filter((system) => system.peer === peer).findIndex((system) => system.name === name);
  return colours[place % colours.length]!;
}

function draw(height: number, option: EChartsOption): string {
  const chart = init(null, null, { renderer: 'svg', ssr: true, width: WIDTH, height });
  const textStyle = { fontFamily: 'sans-serif', color: INK };
  chart.setOption({ animation: false, backgroundColor: '#fff', textStyle, ...option });
  const svg = chart.renderToSVGString();
  chart.dispose();
  return svg;
}

/** Each system at its best. The bar is the median, and the line spans the repeats. */
export function throughputChart(report: Report): string {
  const ranked = report.summaries.toSorted((a, b) => a.best.perSecond.median - b.best.perSecond.median);
  return draw(70 + 40 * ranked.length, {
    grid: { left: 100, right: 80, top: 12, bottom: 52 },
    xAxis: {
      name: `Writes of ${whole(report.settings.size)} bytes a second`,
      nameLocation: 'middle',
      nameGap: 30,
    },
    yAxis: {
      type: 'category',
      data: ranked.map(({ system }) => system),
      axisLabel: { fontSize: 14, color: INK },
    },
    series: [
      {
        type: 'bar',
        barWidth: 24,
        data: ranked.map(({ system, best }) => ({
          value: best.perSecond.median,
          itemStyle: { color: colourOf(report, system) },
        })),
      },
      ...ranked.map(({ system, best: { perSecond } }) => ({
        type: 'line' as const,
        data: [
          [perSecond.min, system],
          {
            value: [perSecond.max, system],
            label: {
              show: true,
              position: 'right' as const,
              formatter: whole(perSecond.median),
              fontSize: 14,
              color: INK,
            },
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

/** Each line joins one system's runs, from the fewest writes outstanding to the most. */
export function latencyChart(report: Report, percentile: 'p50' | 'p99'): string {
  return draw(380, {
    grid: { left: 70, right: 30, top: 44, bottom: 52 },
    legend: { top: 4, textStyle: { fontSize: 14 } },
    xAxis: { name: 'Writes a second', nameLocation: 'middle', nameGap: 30 },
    yAxis: { type: 'log', name: `${percentile} latency, ms`, nameLocation: 'middle', nameGap: 44 },
    series: report.summaries.map(({ system, points }, at) => ({
      type: 'line',
      name: system,
      color: colourOf(report, system),
      symbol: SYMBOLS[at % SYMBOLS.length]!,
      symbolSize: 9,
      data: points.map((point) => [point.perSecond.median, point[`${percentile}Ms`].median]),
    })),
  });
}
