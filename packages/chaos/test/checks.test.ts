import { XPaxosError } from '@xpaxos/core';
import { pair } from '@xpaxos/sim/checkers/chain';
import { afterEach, expect, test, vi } from 'vitest';
import { Guilt } from '../src/checks/guilt.ts';
import { Ledger } from '../src/checks/ledger.ts';
import { checkEqual, recover } from '../src/checks/recovery.ts';
import type { Stage } from '../src/stage.ts';
import { drawTimeline } from '../src/timeline/page.ts';
import { Recording } from '../src/timeline/recording.ts';

afterEach(() => void vi.useRealTimers());

/** Tokens 1 and 2 are appended, 3 times out, and then the chain is read. */
function closedWith(length: number, last: number): Ledger {
  const ledger = new Ledger();
  const account = ledger.open();
  account.begin('command', pair(1, 0))(pair(0, -1));
  account.begin('command', pair(2, 0))(pair(1, 1));
  account.begin('command', pair(3, 0))(new XPaxosError('TIMEOUT', '', { outcome: 'unknown' }));
  account.begin('query', pair(4, 0))(pair(length, last));
  ledger.close(account);
  return ledger;
}

function stageFinding(finding: unknown): Stage {
  return { replicas: [{ examine: () => Promise.resolve(finding) }] } as unknown as Stage;
}

test('a call that timed out may or may not have been applied', () => {
  expect(closedWith(2, 2).checkedCalls).toBe(4);
  expect(closedWith(3, 3).checkedCalls).toBe(4);
});

test('a lost or repeated append is found when its chain is closed', () => {
  expect(() => closedWith(1, 1)).toThrow(/^linearizability: .* in chain0/);
  expect(() => closedWith(3, 2)).toThrow(/^linearizability: /);
});

test('a loss or a repeat after a chain was closed is found at the end', () => {
  const audit = (length: number, last: number) => () =>
    closedWith(2, 2).audit({ chain0: { length, last, checksum: 0 } });
  expect(audit(3, 3)).not.toThrow();
  expect(audit(1, 1)).toThrow(/^durability: /);
  expect(audit(2, 3)).toThrow(/^durability: /);
  expect(audit(4, 3)).toThrow(/^exactly-once: /);
  expect(() => closedWith(2, 2).audit({})).toThrow(/^durability: /);
});

test('a replica may be accused only of views up to its recovery', () => {
  const guilt = new Guilt();
  const accuse =
    (replica: string, view: number, epoch = 1) =>
    () =>
      guilt.check({ replica, epoch, view, kind: 'fork', evidence: '' });
  guilt.begin('r1');
  expect(accuse('r1', 9)).not.toThrow();
  expect(accuse('r2', 1)).toThrow(/^no-false-accusation: /);
  guilt.end({ epoch: 1, view: 9 });
  guilt.end({ epoch: 1, view: 20 });
  expect(accuse('r1', 9)).not.toThrow();
  expect(accuse('r1', 10)).toThrow(/^no-false-accusation: /);
  expect(accuse('r1', 10, 0)).not.toThrow();
  expect(accuse('r1', 1, 2)).toThrow(/^no-false-accusation: /);
});

test('a replica that never answers is a violation of progress', async () => {
  vi.useFakeTimers();
  const recovery = recover(stageFinding(new Promise(() => undefined)), () => Promise.resolve(true));
  await Promise.all([expect(recovery).rejects.toThrow(/^progress: /), vi.runAllTimersAsync()]);
});

test('a replica that ends with another state is found', async () => {
  const stage = stageFinding({ chains: { chain0: { length: 2, last: 2, checksum: 33 } } });
  await checkEqual(stage, { chain0: { length: 2, last: 2, checksum: 33 } });
  await expect(checkEqual(stage, { chain0: { length: 2, last: 2, checksum: 34 } })).rejects.toThrow(
    /^one-order: /,
  );
});

test('the timeline escapes its text', async () => {
  const text = '<script>"&';
  const recording = new Recording();
  recording.count(text);
  await recording.during([0], 'disk', text, () => new Promise((resolve) => setTimeout(resolve, 5)));
  const page = drawTimeline(recording, text, text);
  expect(page).not.toContain('<script>');
  expect(page).toContain('disk &#60;script&#62;&#34;&#38;');
});
