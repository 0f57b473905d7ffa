export const KINDS = ['rewirings', 'faults', 'delays'] as const;
export type Kind = (typeof KINDS)[number];

/** The most departures from the default, of each kind, that one schedule may hold. */
export type Bound = Readonly<Record<Kind, number>>;

/** The option taken at each choice, by its number, where that is not the default. */
export type Path = ReadonlyMap<number, number>;

export interface Option {
  readonly name: string;
}

interface Choice {
  readonly kind: Kind;
  readonly subject: string;
  readonly options: number;
}

/** Answers one run's choices from a path, and records them. */
export class Chooser {
  readonly choices: Choice[] = [];
  /** In words, for each choice that left the default. */
  readonly departures: string[] = [];
  private readonly path: Path;

  constructor(path: Path) {
    this.path = path;
  }

  /** The first option is the default. */
  choose<T extends Option>(kind: Kind, subject: string, options: readonly T[]): T {
    const index = this.path.get(this.choices.length) ?? 0;
    this.choices.push({ kind, subject, options: options.length });
    const option = options[index];
    if (!option) throw new Error(`The schedule does not fit this code: ${subject} has no option ${index}.`);
    if (index > 0) this.departures.push(`${subject}: ${option.name}`);
    return option;
  }
}

/** Runs a schedule from its beginning, or returns nothing to stop. */
export type Visit = (path: Path) => Chooser | undefined;

/**
 * Visits each path that fits one of the bounds, depth first and once each. A path's children
 * add one departure after its last, so every path has exactly one parent, whose run lists its options.
 */
export function walk(bounds: readonly Bound[], visit: Visit): void {
  function descend(path: Path, used: Bound, before: readonly Choice[]): boolean {
    const choices = visit(path)?.choices;
    if (!choices) return false;
    checkReplay(before, choices);
    const children = choices.flatMap(({ kind, options }, number) => {
      const spent = { ...used, [kind]: used[kind] + 1 };
      const fits = (bound: Bound): boolean => KINDS.every((each) => spent[each] <= bound[each]);
      if (number < before.length || !bounds.some(fits)) return [];
      return Array.from({ length: options - 1 }, (_, index) => ({ number, option: index + 1, spent }));
    });
    return children.every(({ number, option, spent }) => {
      const child = new Map(path).set(number, option);
      return descend(child, spent, choices.slice(0, number + 1));
    });
  }
  descend(new Map(), { rewirings: 0, faults: 0, delays: 0 }, []);
}

/** The walk is exhaustive only if the same answers always lead to the same questions. */
function checkReplay(expected: readonly Choice[], actual: readonly Choice[]): void {
  for (const [number, { subject, options }] of expected.entries()) {
    if (actual[number]?.subject === subject && actual[number].options === options) continue;
    throw new Error(`A run is not deterministic: choice ${number} was "${subject}", and is no longer.`);
  }
}
