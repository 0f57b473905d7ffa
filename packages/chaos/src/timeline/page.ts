import { markup } from './markup.ts';
import { COLOURS, drawPanel, PANEL_SECONDS } from './panel.ts';
import type { Recording } from './recording.ts';

/** One HTML file that needs no other. */
export function drawTimeline(recording: Recording, title: string, verdict: string): string {
  const { answered, failed } = recording.calls;
  let peak = 1;
  for (let second = 0; second <= recording.now; second++) {
    peak = Math.max(peak, (answered[second] ?? 0) + (failed[second] ?? 0));
  }
  const panels = Array.from({ length: Math.ceil(recording.now / PANEL_SECONDS) }, (_, index) =>
    drawPanel(recording, index * PANEL_SECONDS, peak),
  );
  const legend = Object.entries(COLOURS).map(
    ([name, colour]) => markup`<span style="background: ${colour}">${name}</span> `,
  );
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>${title}</title>
<style>
  body { font: 14px sans-serif; margin: 24px; max-width: 1400px; color: #1c1c1c; background: #fff }
  svg { font-size: 10px; display: block }
  span { padding: 2px 8px }
  ul { columns: 4 }
</style>
<h1>${title}</h1>
<p style="white-space: pre-wrap"><b>${verdict}</b></p>
<p>${legend}</p>
<p>A thick line marks the primary, a thin one a follower, and a red dot a conviction. Answered calls are green and
failed ones pink. Point at anything for details. In the logs, 0:00 is ${recording.began.toISOString()}.</p>
${panels}
<ul>${recording.summary().map((line) => markup`<li>${line}</li>`)}</ul>
</html>
`.text;
}
