import { patch, violation, type Rule } from './rule.ts';

export const SIGNATURES: readonly Rule[] = [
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

export const ACCUSATIONS: readonly Rule[] = [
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
    patches: [patch('protocol/replica', 'if (hasRunInEpoch && context.isMember)', 'if (false)')],
    scenario: [
      'accusations',
      'a member that restarts during a view change confirms no second log for that view',
    ],
    harm: violation('no-false-accusation'),
  },
];
