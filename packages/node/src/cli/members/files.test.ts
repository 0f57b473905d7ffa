import {
  existsSync,
  lstatSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { XPaxosError } from '@xpaxos/core';
import { newCluster } from '../../new-cluster.ts';
import { checkRewritable, rewrite } from './kept-file.ts';
import { discardIfRefused, obtainKey } from './key-files.ts';

function folder() {
  const path = mkdtempSync(join(tmpdir(), 'xpaxos-members-'));
  onTestFinished(() => rmSync(path, { recursive: true }));
  return path;
}

test('a key file goes only if it was made for a change that surely was not', async () => {
  const path = join(folder(), 'r3.key');
  const fail = (key, outcome, message = 'late') =>
    expect(
      discardIfRefused(key, Promise.reject(new XPaxosError('TIMEOUT', 'late', { outcome }))),
    ).rejects.toThrow(message);
  const made = await obtainKey({}, path);
  await fail(made, 'unknown', `Keep the new key, ${path}`);
  const found = await obtainKey({}, path);
  expect(found.shown).toEqual(made.shown);
  await fail(found, 'not-applied');
  expect(existsSync(path)).toBe(true);
  await fail(made, 'not-applied');
  expect(existsSync(path)).toBe(false);
});

test("a new replica shows the user's own certificate if the others do", async () => {
  const { shown, path } = await obtainKey({}, join(folder(), 'r3.key'), 'supplied');
  expect(shown.certificate).toBe('supplied');
  expect(JSON.parse(readFileSync(path!, 'utf8'))).not.toHaveProperty('tls');
});

test('the cluster file is rewritten through a link, or the failure says what to do', async () => {
  const directory = folder();
  const [real, link] = [join(directory, 'real.json'), join(directory, 'cluster.json')];
  const { cluster } = newCluster(['127.0.0.1:1']);
  const later = { ...cluster, history: { ...cluster, changes: ['00'] } };
  writeFileSync(real, JSON.stringify(cluster));
  symlinkSync(real, link);
  await rewrite(link, later);
  expect(JSON.parse(readFileSync(real, 'utf8'))).toEqual(later);
  expect([lstatSync(link).isSymbolicLink(), readdirSync(directory).length]).toEqual([true, 2]);

  rmSync(real);
  expect(() => checkRewritable(link)).toThrow('nothing was changed');
  await expect(rewrite(link, later)).rejects.toMatchObject({
    outcome: 'unknown',
    message: expect.stringMatching(/in epoch 1.*members refresh/),
  });
});
