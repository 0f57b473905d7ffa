import { NO_ANSWER, patch, type Rule } from './rule.ts';

export const PROGRESS: readonly Rule[] = [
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
        'founders[foundingSeat] !== directory',
        '(this.isLate ??= !this.context.roster.isMember(foundingSeat, 1))',
      ),
    ],
    scenario: ['progress', 'a founder that learns late of the founding can stand in for one that died'],
    harm: NO_ANSWER,
  },
];
