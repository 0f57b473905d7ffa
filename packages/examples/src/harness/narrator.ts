import { styleText } from 'node:util';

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

/** Shown only on a terminal, and only until the next line. */
export function tick(text: string): void {
  if (LIVE) process.stdout.write(`${CLEAR_LINE}   ${text}`);
}
