export interface Patch {
  /** From the root of the repository. */
  readonly file: string;
  /** Must occur exactly once. White space is ignored. */
  readonly find: string;
  readonly replace: string;
}

/** A regular expression that matches just this text. */
export function literal(text: string): string {
  return text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
}

function patternFor(find: string): RegExp {
  const characters = find.match(/\S/g) ?? [];
  return new RegExp(characters.map(literal).join('\\s*'), 'g');
}

export function applyPatch(source: string, { file, find, replace }: Patch): string {
  const pattern = patternFor(find);
  const matches = source.match(pattern)?.length ?? 0;
  if (matches === 1) return source.replace(pattern, () => replace);
  throw new Error(`${file} holds "${find}" ${matches} times, not once. Update packages/sim/mutations/rules.`);
}

/** The patches that are for the file at an absolute path. */
export function patchesFor(path: string, patches: readonly Patch[]): Patch[] {
  return patches.filter(({ file }) => path.replaceAll('\\', '/').endsWith(`/${file}`));
}
