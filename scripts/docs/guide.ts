import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { blocksOf, fileNameOf, type Block } from './markdown.ts';

const TIMEOUT_MS = 240_000;
/** ASCII's record separator, which the script prints after each step. */
const END_OF_STEP = '\u001e';

interface Step {
  readonly line: number;
  readonly commands: string;
  readonly shown: Block | undefined;
}

function commandsOf(block: Block): string {
  if (block.language === 'sh') return block.text;
  const name = fileNameOf(block);
  assert(name, `The block at line ${block.line} is neither commands, their output, nor a named file.`);
  return `cat > ${name} <<'END_OF_FILE'\n${block.text}END_OF_FILE\n`;
}

function stepsOf(markdown: string): Step[] {
  return blocksOf(markdown).flatMap((block, at, blocks) => {
    if (block.language === 'text' && blocks[at - 1]?.language === 'sh') return [];
    const next = blocks[at + 1];
    return {
      line: block.line,
      commands: commandsOf(block),
      shown: next?.language === 'text' ? next : undefined,
    };
  });
}

async function runShell(script: string, cwd: string, env: NodeJS.ProcessEnv): Promise<string> {
  // In a process group of its own, so that what it leaves in the background can be ended with it.
  const shell = spawn('bash', ['-e', '-o', 'pipefail', '-c', script], {
    cwd,
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'inherit'],
    timeout: TIMEOUT_MS,
  });
  const endGroup = (): void => {
    try {
      process.kill(-shell.pid!, 'SIGKILL');
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
    }
  };
  shell.on('exit', endGroup);
  // Ctrl-C does not reach another group.
  process.once('SIGINT', endGroup);
  let output = '';
  shell.stdout.setEncoding('utf8').on('data', (text: string) => (output += text));
  await once(shell, 'close');
  process.off('SIGINT', endGroup);
  return output;
}

/**
 * Does what a page says, in one shell: saves its named files and runs its `sh` blocks.
 * A `text` block is exactly what the `sh` block before it must print.
 */
export async function followGuide(
  page: string,
  markdown: string,
  folder: string,
  env: NodeJS.ProcessEnv,
): Promise<void> {
  const steps = stepsOf(markdown);
  const script = steps.map(({ commands }) => `${commands}printf '${END_OF_STEP}'\n`).join('');
  const outputs = (await runShell(script, folder, env)).split(END_OF_STEP);
  for (const [at, { line, shown }] of steps.entries()) {
    const output = outputs[at]!;
    assert(at + 1 < outputs.length, `${page}:${line}: these commands failed, having printed:\n${output}`);
    if (shown) assert.equal(output, shown.text, `${page}:${shown.line}: the real output is:\n${output}`);
  }
}
