import type { Property } from '../src/checkers/violation.ts';
import type { Patch } from './patch.ts';

/** A rule of the protocol, and how to take it out. It is named for the shortcut that this leaves. */
export interface Rule {
  readonly name: string;
  readonly patches: readonly Patch[];
  /** The test that must fail without it: a file in test/scenarios, and the test's whole name. */
  readonly scenario: readonly [file: string, test: string];
  /** How it must fail. Any other failure shows nothing about the rule. */
  readonly harm: RegExp;
}

function patch(file: string, find: string, replace: string): Patch {
  return { file: `packages/core/src/${file}.ts`, find, replace };
}

function violation(...properties: Property[]): RegExp {
  return new RegExp(`^Violation: (${properties.join('|')}): `);
}

/** Replicas applied different logs, or one stopped because the cluster dropped what it had applied. */
const LOSS = /^Violation: (one-order: |no-rollback: |durability: |no-stop: r\d stopped with ANARCHY)/;
const NO_ANSWER = /^Violation: progress: call \d+ \(\w+\) got no answer/;

const NEVER_RECOVERING = patch('protocol/standing', 'founders[self] !== directory', 'false');
const EMPTIED = [
  'finality',
  'an emptied replica does not help to start a view while the only copy is out of reach',
] as const;

const FINALITY: readonly Rule[] = [
  {
    name: 'ignore-tails',
    patches: [patch('protocol/select-log', 'tail: [...followed, ...extension]', 'tail: []')],
    scenario: ['finality', 'an acknowledged entry survives when only a tail still shows it'],
    harm: LOSS,
  },
  {
    name: 'longest-tail-of-anyone',
    patches: [
      patch('protocol/select-log', 'ofView.filter(({ header }) => header.signer !== primary)', 'ofView'),
    ],
    scenario: ['finality', "a lying primary's longer tail does not displace a follower's"],
    harm: LOSS,
  },
  {
    name: 'apply-on-certificate-in-memory',
    patches: [
      patch(
        'protocol/common-case',
        'effects.whenDurable(() => this.context.finalize(certificate));',
        'this.context.finalize(certificate);',
      ),
    ],
    scenario: ['finality', 'a follower applies nothing on a certificate that a power cut could take from it'],
    harm: LOSS,
  },
  {
    name: 'apply-on-own-certificate',
    patches: [patch('protocol/common-case', 'if (roster.t >= 3)', 'if (false)')],
    scenario: [
      'finality',
      'with seven replicas a follower applies nothing until every member has stored the certificate',
    ],
    harm: LOSS,
  },
  {
    name: 'report-without-entries',
    patches: [
      patch(
        'protocol/replica',
        'directory, start, certificate, tail }',
        'directory, start, certificate, tail: [] }',
      ),
    ],
    scenario: [
      'finality',
      'a report brings the entries of its tail, which no other reachable replica may have',
    ],
    harm: LOSS,
  },
  {
    name: 'sign-before-persist',
    patches: [
      patch(
        'protocol/effects',
        'this.whenDurable(() => this.sendAtOnce(to, message));',
        'this.sendAtOnce(to, message);',
      ),
    ],
    scenario: ['finality', 'a primary sends no entry that is not yet on its disk'],
    harm: LOSS,
  },
  {
    name: 'emptied-replica-takes-part',
    patches: [NEVER_RECOVERING],
    scenario: EMPTIED,
    harm: LOSS,
  },
  {
    // Counting its report does no harm by itself: the members' own reports already make n−t, and an emptied
    // replica that stands aside is no member of a view that starts.
    name: 'emptied-replica-votes',
    patches: [
      patch('protocol/view-change', '(!founders || founders[header.signer] === directory)', 'true'),
      NEVER_RECOVERING,
    ],
    scenario: EMPTIED,
    harm: LOSS,
  },
];

const WAITING: readonly Rule[] = [
  {
    name: 'no-wait',
    patches: [patch('protocol/view-change', 'private hasWaited = false;', 'private hasWaited = true;')],
    scenario: ['waiting', 'a new view waits for the report of a slow but correct replica'],
    harm: LOSS,
  },
  {
    name: 'report-before-announcement',
    patches: [patch('runtime/outbox', "['view', 'report']", "['report', 'view']")],
    scenario: ['waiting', 'on a congested link a report does not overtake the announcement of its view'],
    harm: LOSS,
  },
  {
    name: 'wait-counts-pauses',
    patches: [
      patch('runtime/running-clock', 'Math.min(now - this.readAt, this.intervalMs)', 'now - this.readAt'),
    ],
    scenario: ['waiting', 'time for which a member was frozen does not count towards its wait'],
    harm: LOSS,
  },
  {
    name: 'wait-ends-before-input',
    patches: [patch('runtime/running-clock', 'this.clock.defer(', '((now) => now())(')],
    scenario: [
      'waiting',
      'after a pause a member reads the reports that have arrived before it ends its wait',
    ],
    harm: LOSS,
  },
];

const TAILS: readonly Rule[] = [
  {
    name: 'keep-forged-tail',
    patches: [patch('protocol/select-log', '!rules.hasValidBundles(entry)', 'false')],
    scenario: ['tails', 'a reported entry with a forged client signature is cut'],
    harm: violation('validity'),
  },
  {
    name: 'keep-future-stamp',
    patches: [patch('protocol/select-log', 'entry.time > rules.latestStamp', 'false')],
    scenario: ['tails', 'a reported entry stamped in the year 9999 is cut'],
    harm: /^AssertionError: the year that the machine sees: expected 9999 /,
  },
  {
    name: 'cut-every-future-stamp',
    patches: [patch('protocol/select-log', 'isFuture && isMissingFromSome(entry)', 'isFuture')],
    scenario: ['tails', 'an entry that every reporting member holds is kept, however far ahead its stamp'],
    harm: LOSS,
  },
  {
    name: 'discard-confirmed-entries',
    patches: [patch('protocol/durable-state', "case 'view':", "case 'view': this.log.forgetBeside();")],
    scenario: ['tails', 'a member keeps the entries that it confirmed, though the view never started for it'],
    harm: NO_ANSWER,
  },
];

const SIGNATURES: readonly Rule[] = [
  {
    name: 'no-client-signature-check',
    patches: [
      patch('wire/verifier', 'this.crypto.verify(bundle.contents.key, text, bundle.signature)', 'true'),
    ],
    scenario: ['bundles', 'a follower refuses a bundle that the primary made up'],
    harm: violation('validity'),
  },
  {
    name: 'apply-repeats',
    patches: [patch('machine/executor', 'if (first < session.next)', 'if (false)')],
    scenario: [
      'bundles',
      'a bundle is applied once, though repeated within an entry, in a later one and in a later view',
    ],
    harm: violation('exactly-once'),
  },
  {
    name: 'client-names-session',
    patches: [patch('machine/executor', '`${entry.position}.${index}`', 'nonce')],
    scenario: ['bundles', 'replaying a whole session after it has ended applies nothing again'],
    harm: violation('exactly-once'),
  },
  {
    name: 'count-signatures',
    patches: [
      patch(
        'wire/verifier',
        'members.every((member) => statements.some(({ signer }) => signer === member))',
        'true',
      ),
    ],
    scenario: ['certificates', 'a liar cannot certify an entry by signing it twice'],
    harm: violation('one-order', 'no-false-accusation'),
  },
  {
    name: 'client-skips-answer-check',
    patches: [
      patch(
        'client/check-reply',
        'runningHash(crypto, reply.previous, receipt.head, root) !== receipt.digest',
        'false',
      ),
    ],
    scenario: ['certificates', 'a client refuses a false answer that comes with a true receipt'],
    harm: violation('right-result'),
  },
  {
    name: 'client-skips-receipt-check',
    patches: [patch('client/check-reply', 'verifier.receipt(receipt)', 'true')],
    scenario: ['certificates', 'a client refuses a false answer whose receipt only the primary signed'],
    harm: violation('right-result'),
  },
];

const ACCUSATIONS: readonly Rule[] = [
  {
    name: 'accuse-older-report',
    patches: [patch('protocol/check-evidence', 'certificate.view < header.view', 'true')],
    scenario: ['accusations', 'an old report is not held against a newer certificate'],
    harm: violation('no-false-accusation'),
  },
  {
    name: 'accuse-after-later-start',
    patches: [patch('protocol/check-evidence', 'header.startView <= certificate.view', 'true')],
    scenario: [
      'accusations',
      'a hidden certificate is not held against a report from after its entry was rightly dropped',
    ],
    harm: violation('no-false-accusation'),
  },
  {
    name: 'resume-view-after-restart',
    patches: [patch('protocol/replica', 'if (state.identity && this.context.isMember)', 'if (false)')],
    scenario: [
      'accusations',
      'a member that restarts during a view change confirms no second log for that view',
    ],
    harm: violation('no-false-accusation'),
  },
];

const PROGRESS: readonly Rule[] = [
  {
    name: 'content-with-applying',
    patches: [
      patch(
        'protocol/common-case',
        '2 * (oldest.slot.applyMs ?? 0)',
        '(oldest.slot.applyMs === undefined ? 0 : Infinity)',
      ),
    ],
    scenario: ['progress', 'a primary that orders a bundle but withholds its result is replaced'],
    harm: NO_ANSWER,
  },
  {
    name: 'later-receipt-excuses',
    patches: [patch('protocol/common-case', 'slot === this.pipeline.oldest?.slot', 'true')],
    scenario: [
      'progress',
      "a primary cannot starve one client by signing results only for other clients' entries",
    ],
    harm: NO_ANSWER,
  },
  {
    name: 'member-takes-given-receipts',
    patches: [patch('protocol/replica', 'this.commonCase && message.receipt?.view === state.view', 'false')],
    scenario: [
      'progress',
      "a primary cannot starve one client by passing on receipts only for other clients' entries",
    ],
    harm: NO_ANSWER,
  },
  {
    name: 'tolerate-censorship',
    patches: [patch('protocol/common-case', "suspicion.complain('censorship', this.group.primary);", ';')],
    scenario: ['progress', 'a client that an idle primary ignores is served'],
    harm: NO_ANSWER,
  },
  {
    name: 'follow-any-suspect',
    patches: [patch('protocol/suspicion', 'return isGrounded &&', 'return')],
    scenario: ['progress', 'a liar cannot end a good view by suspecting later views that it is part of'],
    harm: NO_ANSWER,
  },
  {
    name: 'late-founder-recovers',
    patches: [
      patch(
        'protocol/standing',
        'founders[self] !== directory',
        '(this.isLate ??= !this.context.roster.isMember(self, 1))',
      ),
    ],
    scenario: ['progress', 'a founder that learns late of the founding can stand in for one that died'],
    harm: NO_ANSWER,
  },
];

const UNCHECKED_READS = patch('runtime/chunk-store', 'this.crypto.hash(chunk) !== hash', 'false');
/** A replica's state is not the one that the log leads to. */
const FALSE_STATE = violation('determinism');

const CHECKPOINTS: readonly Rule[] = [
  {
    name: 'count-checkpoint-signatures',
    patches: [
      patch('wire/verifier', 'new Set(statements.map(({ signer }) => signer)).size', 'statements.length'),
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
        'isNeeded && position >',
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
    harm: /^XPaxosError: .*a log that is not stored/,
  },
];

export const RULES: readonly Rule[] = [
  ...FINALITY,
  ...WAITING,
  ...TAILS,
  ...SIGNATURES,
  ...ACCUSATIONS,
  ...PROGRESS,
  ...CHECKPOINTS,
];
