import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { deserialize } from 'node:v8';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { Random } from '../../sim/src/world/random.ts';
import { makeScratch } from '../src/engine/scratch.ts';
import { TARGETS } from '../src/targets/index.ts';

const FOUND = new URL('found/', import.meta.url);

function scratch() {
  const directory = makeScratch();
  onTestFinished(() => rmSync(directory, { recursive: true }));
  return directory;
}

test.each(readdirSync(FOUND))('%s, which once failed, is refused', async (name) => {
  const input = deserialize(gunzipSync(readFileSync(new URL(name, FOUND))));
  const { label } = await TARGETS[name.split('-')[0]].run(input, scratch());
  expect(label).toMatch(/refused|DATA_CORRUPT/);
});

async function fuzz(name, count) {
  const [target, random, directory] = [TARGETS[name], new Random(1), scratch()];
  const corpus = await target.corpus(random, true);
  const labels = new Set();
  for (const seed of corpus) labels.add((await target.run(seed, directory)).label);
  let past = 0;
  for (let tried = 0; tried < count; tried++) {
    const input = target.mutate(random.pick(corpus), corpus, random);
    if ((await target.run(input, directory)).isPastFirstCheck) past++;
  }
  expect(past / count).toBeGreaterThan(0.15);
  expect(past / count).toBeLessThan(0.9);
  return [...labels];
}

test('wire: mutations of every type of message, and of proofs that hold', async () => {
  const labels = await fuzz('wire', 1000);
  const source = readFileSync(new URL('../../core/src/wire/messages.ts', import.meta.url), 'utf8');
  const tables = source.match(/^const (between|to)\w+ = \{$.*?^\};$/gms).join('\n');
  const types = [...tables.matchAll(/^ {2}'?([a-z-]+)'?[:,]/gm)].map(([, type]) => type);
  expect(types.length).toBeGreaterThan(25);
  expect(types.filter((type) => !labels.some((label) => label.startsWith(`${type} `)))).toEqual([]);
  expect(labels).toEqual(expect.arrayContaining(['receipt of object', 'evidence of fork']));
  expect(labels).not.toContain('BAD_EVIDENCE');
});

test('handshake: mutations of what both halves hear', async () => {
  const opened = (await fuzz('handshake', 1000)).filter((label) => label.includes('opened'));
  expect(opened.map((label) => label.split(' ')[0]).sort()).toEqual(['answer', 'dial']);
});

test('log: mutations of data directories', async () => {
  expect(await fuzz('log', 40)).toContain('damaged: replayed');
});
