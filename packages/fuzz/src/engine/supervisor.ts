import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { clearInFlight, readInFlight } from './in-flight.ts';
import { stateOf } from './process-state.ts';
import { emptyTally, kindOfFailure, type Finding, type Job, type Report, type Tally } from './reports.ts';
import { makeScratch } from './scratch.ts';

/** `ulimit -d` counts every private writable mapping: buffers and native memory as well as the heap. */
export const MEMORY_CAP_MIB = 1024;
const NODE_FLAGS = ['--max-old-space-size=512', '--max-semi-space-size=2'];
const POLL_MS = 100;
/** An input that has not ended after this many times `slowCpuMs` is stopped. */
const PATIENCE = 5;
const UNSETTLED_AWAIT_STATUS = 13;

/** Runs the bundled `program` until it ends, hangs or dies. */
export async function supervise(
  program: string,
  options: Omit<Job, 'scratch'>,
  found: (finding: Finding) => void,
): Promise<Tally> {
  const scratch = makeScratch();
  try {
    return await runChild(program, { ...options, scratch }, found);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

async function runChild(program: string, job: Job, found: (finding: Finding) => void): Promise<Tally> {
  clearInFlight(job.scratch);
  const script = `ulimit -c 0 && ulimit -d ${MEMORY_CAP_MIB * 1024} && exec "$@"`;
  const command = [process.execPath, ...NODE_FLAGS, program, JSON.stringify(job)];
  const child = spawn('sh', ['-c', script, 'sh', ...command], { stdio: ['ignore', 'pipe', 'pipe'] });
  let tally = emptyTally();
  let errors = '';
  let hang: string | undefined;
  child.stderr.on('data', (text: Buffer) => (errors += text.toString()));
  createInterface(child.stdout).on('line', (line) => {
    const report = JSON.parse(line) as Report;
    if ('tally' in report) tally = report.tally;
    else found({ ...report.finding, input: Buffer.from(report.input, 'base64') });
  });
  const watch = watchForHang(child.pid!, job, (how) => {
    hang = how;
    child.kill('SIGKILL');
  });
  const [status, signal] = (await once(child, 'close')) as [number | null, string | null];
  clearInterval(watch);
  if (status === 0) return tally;
  const { serial, input } = readInFlight(job.scratch);
  const detail = `The process ended with ${signal ?? `status ${String(status)}`}.\n${errors}`;
  if (serial === 0) throw new Error(`The fuzzer failed before its first input. ${detail}`);
  if (status === UNSETTLED_AWAIT_STATUS) hang = 'It waits for something that cannot happen.';
  if (hang !== undefined) found({ kind: 'hang', detail: hang, input });
  else found({ kind: kindOfFailure(errors), detail, input });
  return tally;
}

/** Time spent waiting for a core or the disk never counts, so a busy machine causes no false alarm. */
function watchForHang(pid: number, job: Job, hangs: (how: string) => void): NodeJS.Timeout {
  const limitMs = PATIENCE * job.slowCpuMs;
  let since = { serial: 0, cpuMs: 0, asleepMs: 0 };
  return setInterval(() => {
    const state = stateOf(pid);
    const { serial } = readInFlight(job.scratch);
    if (state === undefined || serial === 0) return;
    if (serial !== since.serial) since = { serial, cpuMs: state.cpuMs, asleepMs: 0 };
    if (state.isAsleep) since.asleepMs += POLL_MS;
    if (state.cpuMs - since.cpuMs > limitMs) hangs(`It had not ended after ${limitMs} ms of CPU.`);
    else if (since.asleepMs > limitMs) hangs(`It slept for ${limitMs} ms.`);
  }, POLL_MS);
}
