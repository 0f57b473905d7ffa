import { LOSS, NO_ANSWER, patch, violation, type Rule } from './rule.ts';

export const NEVER_RECOVERING = patch('protocol/standing', 'founders[foundingSeat] !== directory', 'false');
const EMPTIED = [
  'finality',
  'an emptied replica does not help to start a view while the only copy is out of reach',
] as const;

export const FINALITY: readonly Rule[] = [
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
        'this.whenDurableInEpoch(() => this.sendAtOnce(to, message));',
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

export const WAITING: readonly Rule[] = [
  {
    name: 'no-wait',
    patches: [patch('protocol/view-change', 'private hasWaited = false;', 'private hasWaited = true;')],
    scenario: ['waiting', 'a new view waits for the report of a slow but correct replica'],
    harm: LOSS,
  },
  {
    name: 'report-before-announcement',
    patches: [patch('runtime/outbox', "'view', 'report']", "'report', 'view']")],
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

export const TAILS: readonly Rule[] = [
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
