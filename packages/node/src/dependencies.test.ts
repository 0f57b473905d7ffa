import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const ROOT = new URL('../../../', import.meta.url);
const dependenciesOf = (folder) =>
  Object.entries(
    JSON.parse(readFileSync(new URL(`${folder}/package.json`, ROOT), 'utf8')).dependencies ?? {},
  );
const asSet = (dependencies) => new Set(dependencies.map(([name, range]) => `${name}@${range}`));

// Users get the root's versions, while each package is tested with its own.
test('the installable package depends on exactly what its parts do', () => {
  const ofParts = readdirSync(new URL('packages', ROOT))
    .flatMap((name) => dependenciesOf(`packages/${name}`))
    .filter(([, range]) => !range.startsWith('workspace:'));
  expect(asSet(dependenciesOf('.'))).toEqual(asSet(ofParts));
});
