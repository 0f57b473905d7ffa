import { makeSuccession, type Succession } from '../wire/succession.ts';
import type { Verifier } from '../wire/verifier.ts';
import type { Context } from './context.ts';

/** The proof that the epoch has ended, if this replica holds the receipt for a change. */
export function ownSuccession(context: Context): Succession | undefined {
  const { crypto, roster, state } = context;
  const { receipt } = state;
  const entry = receipt && context.changeAt(receipt);
  return (
    entry &&
    makeSuccession(crypto, { entry, receipt, founding: roster.epoch === 0 ? state.start : undefined })
  );
}

/** Stores the successions up to the epoch of `verifier`. Nothing more is signed for the epochs that they end. */
export function recordSuccessions(context: Context, { roster }: Verifier): void {
  const { effects, state } = context;
  for (const succession of roster.successions.slice(state.epoch)) {
    const { entry } = succession;
    const final = Math.max(context.final, state.receipted);
    // Nothing follows a change in its own epoch, so this replica cannot rightly have gone beyond it.
    if (final > entry.position || (final === entry.position && !state.log.includes(entry))) {
      return effects.emit({ type: 'anarchy', position: entry.position });
    }
    effects.persist({ type: 'epoch', succession });
  }
}
