import { changeIn, type Entry } from '../wire/entry.ts';
import type { Report } from '../wire/report.ts';
import type { Point, Start } from '../wire/statement.ts';
import type { Group } from './groups.ts';

/** The certified part of the log that a view inherits. */
export interface Base {
  readonly start: Start;
  readonly point: Point;
}

export interface Selection {
  /** The entries beyond the base. */
  readonly tail: readonly Entry[];
  /** Whose report gave the last of them. */
  readonly source: 'nobody' | 'follower' | 'primary';
  /** Why tails were cut short, if any was. */
  readonly cuts: readonly Cut[];
}

export type Cut = 'invalid-entry' | 'future-stamp';

export interface TailRules {
  /** The group of the base's view. */
  readonly group: Group;
  readonly baseTime: number;
  readonly baseEndsEpoch: boolean;
  /** No correct replica with a good clock accepted a stamp above this. */
  readonly latestStamp: number;
  readonly hasValidBundles: (entry: Entry) => boolean;
}

/** Ties go by hash, so that all members pick alike. */
function highest<T>(candidates: readonly T[], rank: (candidate: T) => [number, string]): T | undefined {
  return candidates.reduce<T | undefined>((best, candidate) => {
    if (best === undefined) return candidate;
    const [[height, head], [bestHeight, bestHead]] = [rank(candidate), rank(best)];
    return height > bestHeight || (height === bestHeight && head > bestHead) ? candidate : best;
  }, undefined);
}

/** A START has a correct signer, who saw to it that it keeps all that earlier views made final. */
export function selectBase(reports: readonly Report[]): Base | undefined {
  const starts = reports.flatMap((report) => report.start ?? []);
  const start = highest(starts, ({ view, head }) => [view, head]);
  if (!start) return undefined;
  const certificates = reports.flatMap(({ certificate }) =>
    certificate?.view === start.view ? certificate : [],
  );
  return { start, point: highest(certificates, ({ position, head }) => [position, head]) ?? start };
}

function beyond(point: Point, entries: readonly Entry[]): readonly Entry[] {
  const later = entries.filter(({ position }) => position > point.position);
  return later[0]?.position === point.position + 1 && later[0].parent === point.head ? later : [];
}

/** Only a Byzantine primary can make two tails conflict, so its own tail counts last. */
export function selectTail(reports: readonly Report[], base: Base, rules: TailRules): Selection {
  const { members, primary } = rules.group;
  const fromMembers = reports.filter(({ header }) => members.includes(header.signer));
  const cuts: Cut[] = [];

  // If every member holds an entry it may be final, and then no clock may overrule it.
  const isMissingFromSome = ({ head }: Entry): boolean =>
    fromMembers.some(
      ({ start, tail }) => start?.view !== base.start.view || !tail.some(({ entry }) => entry.head === head),
    );

  const flawIn = (entry: Entry, parent: Entry | undefined): Cut | undefined => {
    const parentTime = parent?.time ?? rules.baseTime;
    const followsEnd = parent ? changeIn(parent) !== undefined : rules.baseEndsEpoch;
    if (followsEnd || entry.time < parentTime || !rules.hasValidBundles(entry)) return 'invalid-entry';
    const isFuture = entry.time > parentTime && entry.time > rules.latestStamp;
    return isFuture && isMissingFromSome(entry) ? 'future-stamp' : undefined;
  };

  // Selected, an invalid entry would be refused by every view and selected again by the next.
  const soundTail = (report: Report): readonly Entry[] => {
    const entries = beyond(
      base.point,
      report.tail.map(({ entry }) => entry),
    );
    for (const [index, entry] of entries.entries()) {
      const flaw = flawIn(entry, entries[index - 1]);
      if (!flaw) continue;
      cuts.push(flaw);
      return entries.slice(0, index);
    }
    return entries;
  };

  const longest = (tails: readonly (readonly Entry[])[]): readonly Entry[] =>
    highest(tails, (tail) => [tail.length, tail.at(-1)?.head ?? '']) ?? [];

  const ofView = fromMembers.filter(({ start }) => start?.view === base.start.view);
  const followed = longest(ofView.filter(({ header }) => header.signer !== primary).map(soundTail));
  const primaryTails = ofView.filter(({ header }) => header.signer === primary).map(soundTail);
  const extension = longest(primaryTails.map((tail) => beyond(followed.at(-1) ?? base.point, tail)));
  const source = extension.length > 0 ? 'primary' : followed.length > 0 ? 'follower' : 'nobody';
  return { tail: [...followed, ...extension], source, cuts };
}
