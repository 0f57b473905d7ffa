import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { startNode } from '../src/harness/processes.ts';

const ROOT = new URL('../../../', import.meta.url);
const { scripts } = JSON.parse(readFileSync(new URL('package.json', ROOT), 'utf8'));

test.each([
  ['counter', /SIGKILL.*no answer.*200 {"value":13}.*ID_CONFLICT.*GET \/value → 200 {"value":113}/s],
  ['kv', /The value is 20.*watcher saw .*20\..*refused with CONFLICT/s],
  ['locks', /SIGSTOP.*B: acquired.*B: released.*A: the storage refused "A 2" with 409.*LEASE_LOST/s],
])('example:%s tells its story and exits', async (name, story) => {
  // The script's first half is the build, which is done already.
  const file = scripts[`example:${name}`].split(' ').at(-1);
  const child = startNode(['--import=tsx', fileURLToPath(new URL(file, ROOT))]);
  onTestFinished(() => child.kill('SIGTERM'));
  expect(await child.exited).toEqual({ code: 0, stdout: expect.stringMatching(story), stderr: '' });
});
