// Bundles a run, and starts it in a network namespace of its own. Nothing reads the sources after that.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { bundle, ROOT } from '../../../../scripts/bundle.ts';
import { mutationPlugin } from '../../../sim/mutations/plugin.ts';
import { EXIT, removeWork, SIGNALS, workPath, type Plan } from '../plan.ts';
import { ENVIRONMENT, findObstacle, UNSHARE } from './isolation.ts';
import { parseOptions, type Options } from './options.ts';

const PROGRAMS = {
  conductor: 'packages/chaos/src/conductor.ts',
  replica: 'packages/chaos/src/replica/main.ts',
  xpaxos: 'packages/node/src/cli/main.ts',
};

async function launch({ minutes, seed, without, maySkip }: Options): Promise<number> {
  const obstacle = findObstacle();
  if (obstacle !== undefined) {
    console.log(`Chaos was skipped: it needs network namespaces, iproute2 and nftables (${obstacle}).`);
    return maySkip ? EXIT.passed : EXIT.couldNotRun;
  }
  const runs = join(ROOT, '.build', 'chaos');
  mkdirSync(runs, { recursive: true });
  const plan: Plan = { minutes, seed, without: without?.name, folder: mkdtempSync(join(runs, `${seed}-`)) };
  const interruption = new AbortController();
  for (const signal of SIGNALS) process.on(signal, () => interruption.abort());
  try {
    const plugins = without ? [mutationPlugin(without)] : [];
    await bundle({ entryPoints: PROGRAMS, outdir: workPath(plan), plugins });
    if (interruption.signal.aborted) return EXIT.interrupted;
    const program = [process.execPath, workPath(plan, 'conductor.js'), JSON.stringify(plan)];
    const conductor = spawn('unshare', [...UNSHARE, 'setpriv', '--pdeathsig', 'TERM', ...program], {
      env: ENVIRONMENT,
      stdio: 'inherit',
    });
    interruption.signal.addEventListener('abort', () => conductor.kill());
    const [code] = (await once(conductor, 'exit')) as [number | null];
    return code ?? EXIT.interrupted;
  } finally {
    removeWork(plan);
  }
}

try {
  process.exitCode = await launch(parseOptions(process.argv.slice(2)));
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = EXIT.couldNotRun;
}
