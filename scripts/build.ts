// Builds the installable package into dist/. `--quick` writes the JavaScript alone.
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { bundle, ROOT } from './bundle.ts';
import { requiringCommonJs } from './common-js.ts';

const DIST = join(ROOT, 'dist');
const LIBRARY = {
  index: 'packages/node/src/index.ts',
  browser: 'packages/browser/src/index.ts',
  noble: 'packages/crypto/src/noble.ts',
  testing: 'packages/testing/src/index.ts',
};

function removeAllBut(keep: readonly string[]): void {
  for (const entry of readdirSync(DIST, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (/\.(js|ts)$/.test(path) && !keep.includes(path)) rmSync(path, { force: true });
  }
}

const scripts = await bundle({
  entryPoints: {
    ...LIBRARY,
    cli: 'packages/node/src/cli/main.ts',
    'demo-replica': 'packages/node/src/demo/replica.ts',
  },
  outdir: DIST,
  // One copy of each class, so that `instanceof` holds across entry points.
  splitting: true,
  plugins: [requiringCommonJs(DIST)],
});

const page = await bundle({
  entryPoints: ['index.html', 'app.ts', 'style.css'].map(
    (name) => `packages/node/src/dashboard/page/${name}`,
  ),
  outdir: join(DIST, 'dashboard'),
  platform: 'browser',
  target: 'es2022',
  loader: { '.html': 'copy' },
});

if (!process.argv.includes('--quick')) {
  const { writeDeclarations } = await import('./declarations.ts');
  removeAllBut([...scripts, ...page, ...writeDeclarations(LIBRARY, DIST)]);
}
