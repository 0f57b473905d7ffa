import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { until } from '../src/harness/conditions.ts';

function startDemo() {
  const scratch = mkdtempSync(join(tmpdir(), 'xpaxos-demo-'));
  const child = spawn(process.execPath, ['--import=tsx', 'packages/examples/src/demo/main.ts'], {
    cwd: fileURLToPath(new URL('../../..', import.meta.url)),
    env: { ...process.env, TMPDIR: scratch },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const demo = {
    child,
    stdout: '',
    exitCode: once(child, 'close').then(([code]) => code),
    replicas: () =>
      execFileSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8' })
        .split('\n')
        .filter((command) => command.includes(scratch)),
    expectNothingLeft() {
      expect(readdirSync(scratch).filter((name) => name.startsWith('xpaxos-'))).toEqual([]);
      expect(demo.replicas()).toEqual([]);
    },
  };
  child.stdout.setEncoding('utf8').on('data', (text) => (demo.stdout += text));
  onTestFinished(async () => {
    child.kill();
    await demo.exitCode;
    rmSync(scratch, { recursive: true });
  });
  return demo;
}

test('the demo survives a crash, exposes a liar, counts exactly and cleans up', async () => {
  const demo = startDemo();
  expect(await demo.exitCode).toBe(0);
  expect(demo.stdout).toMatch(
    /SIGKILL.*gave way to view.*caught up.*proven faulty: divergence.*exactly once/s,
  );
  demo.expectNothingLeft();
});

test('the demo cleans up when it is interrupted', async () => {
  const demo = startDemo();
  await until('the count to start', () => demo.stdout.includes('2. Count'));
  expect(demo.replicas()).toHaveLength(3);
  demo.child.kill('SIGINT');
  expect(await demo.exitCode).toBe(130);
  demo.expectNothingLeft();
});
