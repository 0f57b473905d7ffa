import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { followGuide } from '../../../scripts/docs/guide.ts';
import { snippetProblems } from '../../../scripts/docs/snippets.ts';

/** Three lines for a block of one. */
const block = (language, ...lines) => ['```' + language, ...lines, '```\n'].join('\n');
const IMPORT = "import { basename } from 'node:path';";

function project() {
  const folder = mkdtempSync(join(tmpdir(), 'xpaxos-docs-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  return folder;
}

test('code that does not compile is reported at its line of the page', () => {
  const pages = {
    'good.md':
      block('ts', IMPORT, "const file = basename('a');") +
      block('sh', 'no code') +
      block('ts', 'file.trim();'),
    'files.md':
      block('js', '// a.mjs', 'export const same = (x) => x;') +
      block('js', "import { same } from './a.mjs';"),
    'continued.md': block('ts', IMPORT) + 'Some words.\n' + block('ts', 'basename(1);'),
    'apart.md': block('ts', 'const one = 1;') + block('ts', IMPORT, 'one;'),
    'strict.md': block('ts', 'const same = (x) => x;'),
    'checked.md': block('js', IMPORT, 'basename(null);'),
    'missing.md': block('js', "import { it } from 'nowhere';"),
    'listed.md': '- An item\n\n  ```typescript\n  let n = ;\n  ```\n',
  };
  expect(snippetProblems(new Map(Object.entries(pages)), project())).toEqual(
    [
      /^continued.md:6: .*'number' is not assignable/,
      /^apart.md:6: Cannot find name 'one'/,
      /^strict.md:2: .*implicitly has an 'any' type/,
      /^checked.md:3: .*'null' is not assignable/,
      /^missing.md:2: Cannot find module/,
      /^listed.md:4: Expression expected/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

test('a guide passes only if its commands succeed and print what it shows', async () => {
  const follow = (...blocks) => followGuide('guide.md', blocks.join(''), project(), process.env);
  const steps = block('js', '// a.mjs', "console.log('$HOME');") + block('sh', 'sleep 600 & node a.mjs');
  await follow(steps, block('text', '$HOME'));
  await expect(follow(steps, block('text', 'other'))).rejects.toThrow(
    'guide.md:9: the real output is:\n$HOME',
  );
  await expect(follow(steps, block('sh', 'false', 'true'))).rejects.toThrow(
    'guide.md:9: these commands failed',
  );
  await expect(follow(block('js', 'neverRun();'))).rejects.toThrow('line 2 is neither');
});
