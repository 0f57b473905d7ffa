import { readFile } from 'node:fs/promises';
import type { Plugin } from 'esbuild';
import { applyPatch, patchesFor, type Patch } from './patch.ts';

/** Makes esbuild bundle the source without one rule. The files on disk stay as they are. */
export function mutationPlugin(rule: { readonly name: string; readonly patches: readonly Patch[] }): Plugin {
  return {
    name: `mutation-${rule.name}`,
    setup(build): void {
      const unused = new Set(rule.patches);
      build.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
        const patches = patchesFor(path, rule.patches);
        if (patches.length === 0) return undefined;
        for (const patch of patches) unused.delete(patch);
        return { contents: patches.reduce(applyPatch, await readFile(path, 'utf8')), loader: 'ts' };
      });
      build.onEnd(() => ({
        errors: [...unused].map(({ file }) => ({
          text: `${file} is to be patched, but is not in the bundle.`,
        })),
      }));
    },
  };
}
