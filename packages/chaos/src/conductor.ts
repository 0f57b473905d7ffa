// Performs a run from within the clients' namespace, and gives its verdict however it ends.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { Violation } from '@xpaxos/sim/checkers/violation';
import { EXIT, removeWork, SIGNALS, type Plan } from './plan.ts';
import { Run } from './run.ts';
import { drawTimeline } from './timeline/page.ts';
import { clockTime } from './timeline/recording.ts';

const plan = JSON.parse(process.argv[2]!) as Plan;
const without = plan.without === undefined ? '' : ` --without ${plan.without}`;
const title = `chaos --seed ${plan.seed} --minutes ${plan.minutes}${without}`;
let isEnding = false;

function end(code: number, outcome: string): void {
  if (isEnding) return;
  isEnding = true;
  const { recording, ledger } = run;
  const verdict = `${outcome}\nSeed ${plan.seed}, at ${clockTime(recording.now)}, with ${ledger.checkedCalls} calls checked.`;
  const timeline = join(plan.folder, 'timeline.html');
  writeFileSync(timeline, drawTimeline(recording, title, verdict));
  if (ledger.offending) {
    const lines = ledger.offending.map((call) => `${JSON.stringify(call)}\n`);
    writeFileSync(join(plan.folder, 'history.jsonl'), lines.join(''));
  }
  console.log(`\n${recording.summary().join('\n')}\n\nTimeline: ${timeline}\n${verdict}`);
  void run.killReplicas().then(() => {
    removeWork(plan);
    process.exit(code);
  });
}

function fail(error: unknown): void {
  if (error instanceof Violation) end(EXIT.violation, `VIOLATION of ${error.message}`);
  else end(EXIT.couldNotRun, `The run broke off: ${inspect(error)}`);
}

const run = new Run(plan, fail);
for (const signal of SIGNALS) process.on(signal, () => end(EXIT.interrupted, `Interrupted by ${signal}.`));
process.on('uncaughtException', fail);
console.log(title);
run.perform().then(() => end(EXIT.passed, 'No violation.'), fail);
