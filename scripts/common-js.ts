import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Plugin } from 'esbuild';
import { writeAtomically } from './bundle.ts';

const COMMON_JS = /^(?:commander|fs-native-extensions|sodium-native|ws)$/;

/**
 * Before Node imports CommonJS it scans the source for exports, which takes longer than loading it. So each such
 * dependency is required by a file of one line, which is then all that gets scanned.
 */
export function requiringCommonJs(outdir: string): Plugin {
  return {
    name: 'require-common-js',
    setup(build): void {
      build.onResolve({ filter: COMMON_JS }, ({ path }) => ({
        path,
        namespace: 'required',
        sideEffects: false,
      }));
      build.onResolve({ filter: /\.cjs$/, namespace: 'required' }, ({ path }) => ({ path, external: true }));
      build.onLoad({ filter: /./, namespace: 'required' }, ({ path }) => {
        writeAtomically(join(outdir, `${path}.cjs`), `exports.loaded = require('${path}');\n`);
        const names = Object.keys(createRequire(import.meta.url)(path) as object);
        const lines = [
          `import { loaded } from './${path}.cjs';`,
          'export default loaded;',
          ...names.map((name) => `export const ${name} = /* @__PURE__ */ (() => loaded.${name})();`),
        ];
        return { contents: lines.join('\n') };
      });
    },
  };
}
