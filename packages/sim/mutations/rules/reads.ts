import { patch, violation, type Rule } from './rule.ts';

export const READS: readonly Rule[] = [
  {
    // Either half alone is enough for safety, since a member evaluates only what it has applied, and exactly there.
    name: 'read-at-any-position',
    patches: [
      patch('protocol/reads', 'position !== state.tip.position || position <= this.start.position', 'false'),
    ],
    scenario: ['reads', 'a follower that lags signs no read on its old state in a new view'],
    harm: violation('linearizability'),
  },
  {
    name: 'read-at-any-time',
    patches: [patch('protocol/reads', '!this.context.isTimely(time, state.tip.time)', 'false')],
    scenario: ['reads', 'a follower signs no read for the year 9999'],
    harm: /^AssertionError: the year that the reader is told: expected 9999 /,
  },
  {
    name: 'reads-from-anyone',
    patches: [patch('protocol/reads', 'from !== this.group.primary ||', '')],
    scenario: ['reads', 'a batch of reads that is not from the primary is ignored'],
    harm: /^Violation: no-stop: r0 stopped with INTERNAL/,
  },
  {
    name: 'read-for-any-key',
    patches: [patch('protocol/reads', 'verifier.isAdmissible(request)', 'true')],
    scenario: ['reads', 'a follower runs no query for a key that is not in the cluster file'],
    harm: /^AssertionError: the callers that the machine saw: /,
  },
  {
    name: 'primary-reads-alone',
    patches: [
      patch('protocol/reads', 'ballot.statements.size < this.group.members.length', 'false'),
      patch('client/check-reply', 'verifier.readReceipt(receipt)', 'true'),
    ],
    scenario: ['reads', 'a primary that was paused through the next view never gives the old value'],
    harm: violation('linearizability'),
  },
  {
    name: 'read-without-nonce',
    patches: [patch('wire/read', 'crypto.random(16)', "'0'.repeat(32)")],
    scenario: ['reads', 'the reply to an earlier read does not pass for the same query made again'],
    harm: /^AssertionError: the second answer: expected 'first' /,
  },
  {
    name: 'client-skips-read-receipt-check',
    patches: [patch('client/check-reply', 'verifier.readReceipt(receipt)', 'true')],
    scenario: ['reads', 'a client refuses a read that only the primary signed'],
    harm: violation('right-result'),
  },
  {
    name: 'reads-through-log',
    patches: [patch('client/lane', 'needsLog: kindIn(operation) !== OperationKind.query', 'needsLog: true')],
    scenario: ['reads', 'reads write nothing to any disk'],
    harm: /^AssertionError: the writes: /,
  },
  {
    name: 'read-again-for-ever',
    patches: [patch('client/reader', 'this.deferrals > MAX_DEFERRALS', 'false')],
    scenario: ['read-load', "a primary cannot starve a reader by spending its key's share of every batch"],
    harm: violation('progress'),
  },
  {
    name: 'forget-time-of-reads',
    patches: [
      patch('runtime/applier', 'const ms = this.readingMs + this.mark();', 'const ms = this.mark();'),
    ],
    scenario: ['read-load', 'reads that are slow, and slower on the follower, end no view'],
    harm: /^AssertionError: expected [2-9] to be 1/,
  },
  {
    name: 'a-window-for-each-batch',
    patches: [patch('protocol/reads', 'room -= totalWeight(batch.requests);', 'void batch;')],
    scenario: ['read-load', 'the reads that are open at once fit one window'],
    harm: /^AssertionError: the reads under way: expected 4 /,
  },
  {
    name: 'restart-slow-load',
    patches: [patch('protocol/checkpoints', '|| this.isBlocked;', '|| this.loadingSince !== undefined;')],
    scenario: ['slow-load', 'a transfer that stalls does not restart a load that is only slow'],
    harm: /^AssertionError: the loads begun again: /,
  },
];

export const CALLS: readonly Rule[] = [
  {
    name: 'query-overtakes-command',
    patches: [patch('client/lane', 'session.isIdle && !usesLog()', '!usesLog()')],
    scenario: ['calls', 'a query sees the command that its handle made before it'],
    harm: violation('call-order'),
  },
  {
    name: 'command-overtakes-query',
    patches: [patch('client/lane', 'reader.isIdle && usesLog()', 'usesLog()')],
    scenario: ['calls', 'a query does not see the command that its handle made after it'],
    harm: violation('call-order'),
  },
  {
    name: 'settle-twice',
    patches: [
      patch('client/call', 'reply: Reply): void { if (call.isSettled) return;', 'reply: Reply): void {'),
    ],
    scenario: ['calls', 'a reply that comes after a timeout settles only the calls that still wait'],
    harm: /^AssertionError: how the calls settled: /,
  },
  {
    name: 'repeat-gets-latest-result',
    patches: [
      patch('machine/executor', 'session.held.find((held) => held.first === first)', 'session.held.at(-1)'),
    ],
    scenario: ['calls', 'calls that a checkpoint overtakes each get their own result'],
    harm: violation('right-result'),
  },
];
