import { setTimeout as sleep } from 'node:timers/promises';
import { styleText } from 'node:util';
import type { CountingLoad } from './counting-load.ts';

const LIVE = process.stdout.isTTY;
const CLEAR_LINE = LIVE ? '\r\u001b[K' : '';

function paint(style: Parameters<typeof styleText>[0], text: string): string {
  return LIVE && process.stdout.hasColors() ? styleText(style, text) : text;
}

export const figure = (value: number): string => Math.round(value).toLocaleString('en-US');

export function heading(text: string): void {
  console.log(`${CLEAR_LINE}\n${paint('bold', text)}`);
}

export function say(text: string): void {
  console.log(CLEAR_LINE + text.trimEnd().replace(/^(?=.)/gm, '   '));
}

export function confirm(text: string): void {
  say(`${paint('green', '✓')} ${text}`);
}

export function showCommand(command: string, output: string): void {
  say(`${paint('cyan', `$ ${command}`)}\n${paint('dim', output.trimEnd())}`);
}

/** Lets the count run for a moment, ticking on a terminal. */
export async function watchCount(load: CountingLoad, ms: number): Promise<void> {
  const [from, start] = [load.acknowledged, performance.now()];
  while (performance.now() - start < ms) {
    await sleep(50);
    if (LIVE) process.stdout.write(`${CLEAR_LINE}   count ${figure(load.acknowledged)}`);
  }
  const perSecond = ((load.acknowledged - from) * 1000) / (performance.now() - start);
  say(`count ${figure(load.acknowledged)}, rising by ${figure(perSecond)} a second`);
}
