import type { FaultMatrix } from '@xpaxos/baselines/matrix';
import type { Comparison } from '../experiments/comparison.ts';
import type { Timeline } from '../experiments/crashes.ts';
import type { NinesRow } from '../experiments/nines.ts';
import type { Step } from '../experiments/plan.ts';
import type { Hardware } from '../hardware.ts';
import type { Settings } from '../sweep.ts';

export type Outcome =
  | { readonly comparison: Comparison }
  | { readonly timeline: Timeline }
  | { readonly matrix: FaultMatrix }
  | { readonly nines: readonly NinesRow[] }
  | { readonly failure: string };

export type Part = Omit<Step, 'run'> & Outcome & { readonly command: string; readonly tookSeconds: number };

/** What `--json` prints, and results.json holds. */
export interface Results {
  readonly version: 2;
  readonly hardware: Hardware;
  readonly parts: readonly Part[];
}

/** A part that was run again takes the place of its earlier self. */
export function withPart(results: Results, part: Part): Results {
  const at = results.parts.findIndex(
    ({ experiment, label }) => experiment === part.experiment && label === part.label,
  );
  return { ...results, parts: at < 0 ? [...results.parts, part] : results.parts.with(at, part) };
}

/** Results are for publishing, so they hold no path. */
export function published({ dir, ...settings }: Settings): Omit<Settings, 'dir'> {
  return settings;
}
