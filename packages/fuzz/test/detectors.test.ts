import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { bundle } from '../../../scripts/bundle.ts';
import { makeScratch } from '../src/engine/scratch.ts';
import { supervise } from '../src/engine/supervisor.ts';

describe.runIf(process.platform === 'linux')('the detectors', () => {
  let folder;
  beforeAll(async () => {
    folder = makeScratch();
    await bundle({ entryPoints: ['packages/fuzz/test/faulty-child.ts'], outfile: join(folder, 'child.mjs') });
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  async function run(target, slowCpuMs = 2000, replay = undefined) {
    const findings = [];
    const job = { target, seed: 1, minutes: 0, replay, slowCpuMs };
    const tally = await supervise(join(folder, 'child.mjs'), job, (finding) => findings.push(finding));
    return { tally, findings };
  }

  test('find nothing in a sound target', async () => {
    expect(await run('none')).toMatchObject({ findings: [], tally: { tried: 3, pastFirstCheck: 3 } });
  });

  test.concurrent.each([
    ['throws', 'crash', /TypeError/],
    ['aborts', 'crash', /SIGABRT/],
    ['slow', 'hang', /It took/, 100],
    ['spins', 'hang', /had not ended/, 60],
    ['sleeps', 'hang', /slept/, 60],
    ['stalls', 'hang', /cannot happen/],
    ['buffer', 'allocation', /of memory/],
    ['heap', 'allocation', /of memory/],
    ['cap', 'allocation', /allocation failed/],
  ])('report %s as %s, with its input', async (fault, kind, detail, slowCpuMs) => {
    const { findings } = await run(fault, slowCpuMs);
    expect(findings[0]).toMatchObject({ kind, detail: expect.stringMatching(detail) });
    expect(deserialize(findings[0].input)).toBe('bad');
  });

  test('fire again on a replay', async () => {
    const saved = join(folder, 'saved');
    writeFileSync(saved, serialize('bad'));
    expect(await run('throws', 2000, saved)).toMatchObject({
      findings: [{ kind: 'crash' }],
      tally: { tried: 1 },
    });
  });
});
