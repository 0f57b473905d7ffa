import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, type BuildOptions } from 'esbuild';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const TSCONFIG = join(ROOT, 'tsconfig.base.json');

/** A process that starts during a build must find each file whole. */
export function writeAtomically(path: string, text: string): void {
  const draft = `${path}.${process.pid}.tmp`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(draft, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  renameSync(draft, path);
}

/** Bundles our packages, leaves third-party ones to Node, and returns the paths that it wrote. */
export async function bundle(options: BuildOptions): Promise<string[]> {
  const { outputFiles } = await build({
    absWorkingDir: ROOT,
    // Its paths resolve our packages, which npm does not link when it installs from git.
    tsconfig: TSCONFIG,
    bundle: true,
    packages: 'external',
    platform: 'node',
    target: 'node20.19',
    format: 'esm',
    ...options,
    write: false,
  });
  // Chunks follow the entry points that import them, and must be in place first.
  for (const file of outputFiles.toReversed()) writeAtomically(file.path, file.text);
  return outputFiles.map((file) => file.path);
}
