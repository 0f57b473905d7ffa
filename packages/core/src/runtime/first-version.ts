import type { Roster } from '../config/roster.ts';
import { XPaxosError } from '../errors.ts';
import type { AnyMachine } from '../machine/define-machine.ts';
import { firstDefinition } from '../machine/versions.ts';
import type { Entry } from '../wire/entry.ts';
import type { Journal } from './journal.ts';

/** Refuses at the start a replica that would replay its log from a version that it lacks. */
export async function checkFirstVersion(
  journal: Journal,
  machine: AnyMachine,
  roster: Roster,
): Promise<void> {
  const { cache, state } = journal;
  if (state.checkpoint) return;
  for (let position = 1; position <= state.receipted; position++) {
    const stored = state.log.at(position);
    if (!stored) return;
    const loaded = await new Promise<Entry[] | XPaxosError>((resolve) => {
      cache.onFailure = resolve;
      cache.load([stored], resolve);
    });
    if (loaded instanceof XPaxosError) throw loaded;
    // A damaged entry is left for the running replica to find, and to repair.
    stored.isDamaged = false;
    if (!loaded[0]) return;
    const [bundle] = loaded[0].bundles;
    if (bundle)
      return void firstDefinition(
        machine,
        bundle,
        roster.atPosition(position).callerOf(bundle.contents.key)?.role === 'replica',
      );
  }
}
