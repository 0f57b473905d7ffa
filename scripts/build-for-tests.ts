import { execFileSync } from 'node:child_process';
import { ROOT } from './bundle.ts';

export function setup(): void {
  execFileSync(process.execPath, ['--import=tsx', 'scripts/build.ts', '--quick'], {
    cwd: ROOT,
    stdio: 'inherit',
  });
}
