import { patch, violation, type Rule } from './rule.ts';

const NEVER_MADE = /^Violation: progress: the change is never made/;
const MADE = /^AssertionError: the epoch:/;

export const MEMBERS: readonly Rule[] = [
  {
    name: 'new-view-after-change',
    patches: [
      patch('protocol/common-case', 'const change = context.changeAt(start);', 'const change = undefined;'),
    ],
    scenario: ['members', 'a view that inherits a change makes it final'],
    harm: NEVER_MADE,
  },
  {
    name: 'read-after-change',
    patches: [
      patch('protocol/reads', 'this.context.changeAt(this.context.state.tip) !== undefined', 'false'),
    ],
    scenario: ['members', 'a follower that has voted for a change signs no more reads'],
    harm: violation('linearizability'),
  },
  {
    name: 'keep-quiet-about-epoch',
    patches: [
      patch(
        'runtime/switchboard',
        'if (successions.length === 0) return;',
        'if (successions.length === 0 || line.index !== undefined) return;',
      ),
    ],
    scenario: ['members', 'a replica that missed a change is told before a liar can start a view with it'],
    harm: /^AssertionError: the epoch of r2/,
  },
  {
    name: 'accept-after-change',
    patches: [
      patch('protocol/common-case', "if (this.context.changeAt(state.tip)) return 'bad-prepare';", ''),
    ],
    scenario: ['members', 'a follower accepts no entry after a change'],
    harm: violation('progress', 'no-stop'),
  },
  {
    name: 'tail-after-change',
    patches: [patch('protocol/select-log', 'followsEnd ||', '')],
    scenario: ['members', 'a tail is cut after a change'],
    harm: NEVER_MADE,
  },
  {
    name: 'change-by-anyone',
    patches: [patch('wire/verifier', "|| this.roster.callerOf(contents.key)?.role !== 'admin'", '')],
    scenario: ['members', 'a change that no admin signed is refused'],
    harm: MADE,
  },
  {
    name: 'change-of-any-epoch',
    patches: [patch('wire/verifier', 'change.epoch !== epoch ||', '')],
    scenario: ['members', 'a change of another epoch is refused'],
    harm: MADE,
  },
  {
    name: 'trust-old-voters',
    patches: [patch('protocol/checkpoints', 'if (!this.isTrusted(checkpoint))', 'if (false)')],
    scenario: ['members', 'a founder that once was the only voter cannot pass off a checkpoint of that time'],
    harm: violation('determinism', 'no-false-accusation'),
  },
  {
    name: 'last-resort-in-a-transfer',
    patches: [
      patch('protocol/checkpoints', 'if (better) {', 'if (false) {'),
      patch('protocol/checkpoints', '|| this.transfer?.isLastResort', ''),
    ],
    scenario: ['members', 'nor can it slip a later one into a long transfer to a voter'],
    harm: violation('determinism', 'no-false-accusation'),
  },
  {
    name: 'keep-the-last-resort',
    patches: [
      patch('protocol/checkpoints', 'this.fetch(checkpoint, true, true);', 'this.fetch(checkpoint, true);'),
    ],
    scenario: ['members', 'a last resort that is under way gives way to a checkpoint that is trusted'],
    harm: /^AssertionError: the checkpoint of r2/,
  },
  {
    name: 'last-resort-over-the-log',
    patches: [patch('protocol/checkpoints', 'transfer.isLastResort && !isStuck', 'false')],
    scenario: ['members', 'nor is it installed once a peer has given the log'],
    harm: violation('determinism', 'no-false-accusation'),
  },
  {
    name: 'wait-for-any-offer',
    patches: [patch('protocol/checkpoints', '> reached && suspicion.isConnected(peer)', '> reached')],
    scenario: ['members', 'a better checkpoint is waited for only while a peer offers it'],
    harm: violation('progress'),
  },
  {
    name: 'keep-old-offers',
    patches: [patch('protocol/checkpoints', 'this.offers.delete(from);', '')],
    scenario: ['members', 'a better checkpoint is waited for only while a peer offers it'],
    harm: violation('progress'),
  },
  {
    name: 'no-last-resort',
    patches: [patch('protocol/checkpoints', 'isNeeded && isStuck', 'false')],
    scenario: ['members', 'a cluster grows although only its old voter has the latest checkpoint'],
    harm: violation('progress'),
  },
  {
    name: 'no-renewal',
    patches: [patch('protocol/replica', 'this.checkpoints.renew();', ';')],
    scenario: ['members', 'a new replica catches up from a checkpoint whose first signers have all left'],
    harm: violation('progress'),
  },
  {
    name: 'forget-evidence-with-epoch',
    patches: [
      patch(
        'protocol/durable-state',
        'new Docket(this.successions, this.docket)',
        'new Docket(this.successions)',
      ),
    ],
    scenario: [
      'members',
      'a liar stays excluded in the next epoch, and cannot go on adding evidence about the last',
    ],
    harm: /^AssertionError: the members/,
  },
];
