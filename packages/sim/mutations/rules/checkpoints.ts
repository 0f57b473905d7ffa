import { LOSS, NO_ANSWER, patch, violation, type Rule } from './rule.ts';
import { NEVER_RECOVERING } from './view-changes.ts';

const UNCHECKED_READS = patch('runtime/chunk-store', 'this.crypto.hash(chunk) !== hash', 'false');
/** A replica's state is not the one that the log leads to. */
const FALSE_STATE = violation('determinism');

export const CHECKPOINTS: readonly Rule[] = [
  {
    name: 'count-checkpoint-signatures',
    patches: [
      patch('wire/verifier', 'new Set(statements.map(({ signer }) => signer)).size', 'statements.length'),
      patch(
        'wire/verifier',
        'const keys = new Set(statements.map(',
        'const keys = Array.from(statements.map(',
      ),
    ],
    scenario: ['false-state', 'a liar cannot make a checkpoint stable by signing it twice'],
    harm: FALSE_STATE,
  },
  {
    name: 'trust-own-checkpoint',
    patches: [patch('protocol/checkpoints', 'matching.length <= roster.t', 'matching.length === 0')],
    scenario: ['divergence', 'a corruption that shows only in a checkpoint is proven and repaired'],
    harm: /^AssertionError: the state after the repair: /,
  },
  {
    name: 'load-unchecked-chunks',
    patches: [UNCHECKED_READS],
    scenario: ['damage', 'a chunk that has changed on disk but still parses is not loaded'],
    harm: FALSE_STATE,
  },
  {
    // The check on arrival alone is not a safety rule, since a chunk is checked again as it is loaded.
    name: 'install-unchecked-chunks',
    patches: [patch('runtime/chunk-transfer', '&& crypto.hash(chunk) === hash', ''), UNCHECKED_READS],
    scenario: ['false-state', 'a false chunk under a true hash is not installed'],
    harm: FALSE_STATE,
  },
  {
    name: 'found-again-after-damage',
    patches: [patch('protocol/standing', 'replacesLostData ||', '')],
    scenario: ['damage', 'replicas whose logs were all set aside do not found an empty cluster'],
    harm: LOSS,
  },
  {
    name: 'vote-after-damage',
    patches: [patch('protocol/standing', 'replacesLostData ||', ''), NEVER_RECOVERING],
    scenario: ['damage', 'a replica whose log was set aside starts no view without the entry that it lost'],
    // Its empty report denies what it signed.
    harm: violation('no-false-accusation'),
  },
  {
    name: 'wait-for-one-checkpoint',
    patches: [patch('protocol/replica', 'return this.checkpoints.stalled();', 'return;')],
    scenario: [
      'transfer',
      'a transfer turns from a stable checkpoint that nobody serves to one that a peer holds',
    ],
    harm: NO_ANSWER,
  },
  {
    name: 'take-only-latest-checkpoint',
    patches: [
      patch(
        'protocol/checkpoints',
        '(isNeeded || this.transfer?.isLastResort) && position >',
        'isNeeded && position === positionOf(this.known) && position >',
      ),
    ],
    scenario: ['transfer', 'a replica takes an older checkpoint when the only holder of the latest has died'],
    harm: NO_ANSWER,
  },
  {
    name: 'drop-chunks-early',
    patches: [patch('protocol/checkpoints', '[...this.loadable,', '[this.loadable.at(-1),')],
    scenario: [
      'power-cuts',
      'a lone replica survives a crash at every write of a checkpoint and a compaction',
    ],
    harm: /^Violation: no-stop: r0 stopped with DATA_CORRUPT: The checkpoint /,
  },
  {
    name: 'compact-needed-entries',
    patches: [patch('runtime/journal', 'Math.min(least, extent?.offset ?? least)', 'least')],
    scenario: [
      'power-cuts',
      'a lone replica survives a crash at every write of a checkpoint and a compaction',
    ],
    harm: /^XPaxosError: .*relies on an entry that is not there/,
  },
  {
    name: 'diverge-only-at-same-position',
    patches: [
      patch('protocol/checkpoints', 'position >= positionOf(known));', 'position === positionOf(known));'),
    ],
    scenario: [
      'divergence',
      'a replica whose checkpoints fall on both sides of the stable one repairs itself',
    ],
    harm: /^AssertionError: the state after the repair: /,
  },
  {
    name: 'recover-on-checkpoint',
    patches: [patch('protocol/standing', 'state.receipted >= this.recoversAt', 'this.recoversAt < Infinity')],
    scenario: ['recovery', 'a checkpoint beyond its no-op does not let a replica report under an old START'],
    harm: violation('no-false-accusation'),
  },
];
