import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { confirm, heading, say } from '../harness/narrator.ts';
import { until } from '../harness/conditions.ts';
import { type NodeProcess } from '../harness/processes.ts';
import { runStory } from '../harness/run-story.ts';
import { startStorageService } from './storage-service.ts';

const WORKER = new URL('worker.ts', import.meta.url);

function isFrozen({ pid, running, output }: NodeProcess): boolean {
  assert(running, `The worker ended early:\n${output.stdout}${output.stderr}`);
  if (!output.stdout.includes('renewed')) return false;
  return execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).includes('T');
}

async function outputOf(worker: NodeProcess): Promise<string> {
  const { code, stdout, stderr } = await worker.exited;
  assert.equal(code, 0, stderr);
  return stdout;
}

await runStory(async (cluster) => {
  heading('1. Start three replicas of a lock service, and a storage service that checks tokens');
  await cluster.start(cluster.ids, 'locks');
  await using storage = await startStorageService();
  const startWorker = (...args: string[]): NodeProcess =>
    cluster.script(WORKER, cluster.file, cluster.as('client').key, storage.url, ...args);

  heading('2. Worker A takes the lock, and is paused just before a write');
  const a = startWorker('A', '--freeze');
  await until('A to be paused', () => isFrozen(a));
  const beforePause = a.output.stdout;
  say(beforePause);
  confirm(`Process ${a.pid} is stopped by SIGSTOP.`);

  heading('3. The lease runs out, and worker B takes the lock');
  say(await outputOf(startWorker('B')));

  heading('4. A wakes, and still believes that it holds the lock');
  void a.kill('SIGCONT');
  say((await outputOf(a)).slice(beforePause.length));
  assert.deepEqual(storage.lines, ['A 1', 'B 1', 'B 2']);
  confirm(`The storage holds ${JSON.stringify(storage.lines)}. The older token kept A's late write out.`);
});
