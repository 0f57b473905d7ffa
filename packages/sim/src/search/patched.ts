import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { bundle, ROOT } from '../../../../scripts/bundle.ts';
import { mutationPlugin } from '../../mutations/plugin.ts';
import type { Rule } from '../../mutations/rules.ts';
import type * as Search from './search.ts';

/** The search, bundled with a copy of the library that lacks one rule. */
export async function loadWithout(rule: Pick<Rule, 'name' | 'patches'>): Promise<typeof Search> {
  const outfile = join(ROOT, '.build', `search-without-${rule.name}.js`);
  const entryPoints = ['packages/sim/src/search/search.ts'];
  await bundle({ entryPoints, outfile, plugins: [mutationPlugin(rule)] });
  return (await import(pathToFileURL(outfile).href)) as typeof Search;
}
