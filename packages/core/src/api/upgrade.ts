import { DEFAULT_TIMEOUT_MS } from '../client/call.ts';
import type { ClientCore } from '../client/client-core.ts';
import { XPaxosError } from '../errors.ts';
import { encodeOperation, OperationKind } from '../machine/operations.ts';
import { describeVersions } from '../machine/versions.ts';
import { CALL_OPTIONS, submit } from './calls.ts';
import { badOption, checkOptions } from './options.ts';
import { clusterStatus } from './status.ts';
import type { ClusterStatus, Upgraded, UpgradeOptions } from './types.ts';

/** A migration takes as long as its state is large. */
const UPGRADE_TIMEOUT_MS = 60_000;

/** Once in the log, an upgrade stops every replica that lacks its version, so it is checked first. */
function checkedTarget({ replicas }: ClusterStatus, t: number, wanted: number | undefined): number {
  const heard = replicas.flatMap(({ id, machine }) => (machine ? { id, ...machine } : []));
  if (heard.length <= t) {
    throw new XPaxosError('TIMEOUT', 'Too few replicas said which versions they hold. See "xpaxos status".');
  }
  const target = wanted ?? Math.max(...heard.flatMap(({ holds }) => holds));
  const lacking = heard.filter(({ holds }) => !holds.includes(target));
  if (lacking.length === 0) return target;
  const facts = lacking.map(({ id, holds }) => `${id} holds only ${describeVersions(holds)}`).join('; ');
  throw new XPaxosError(
    'MACHINE_MISMATCH',
    `Cannot upgrade to version ${target}: ${facts}. Restart every replica with the new code first, one at a time.`,
  );
}

function explained(error: XPaxosError<string>, target: number): XPaxosError<string> {
  if (error.code !== 'MACHINE_FAILED') return error;
  return new XPaxosError(
    'MACHINE_FAILED',
    `The migration to version ${target} threw, or gave an unsupported value, so the old version stays in force. ` +
      'The replicas log the details. Fix "migrate", restart them and upgrade again.',
  );
}

export async function upgradeMachine(
  core: ClientCore,
  options: UpgradeOptions | undefined,
): Promise<Upgraded> {
  checkOptions(options, [...CALL_OPTIONS, 'to']);
  const { timeoutMs = UPGRADE_TIMEOUT_MS, to, signal } = options ?? {};
  if (to !== undefined && !(Number.isSafeInteger(to) && to >= 1))
    throw badOption('to', 'a whole number from 1');
  const { clock, signer, verifier } = core.options;
  if (verifier.roster.callerOf(signer.publicKey)?.role !== 'admin') {
    throw new XPaxosError('UNAUTHORIZED', 'Only an admin may upgrade the machine. Use the admin key.');
  }
  const deadline = clock.monotonic() + timeoutMs;
  const status = await clusterStatus(core, Math.min(timeoutMs / 2, DEFAULT_TIMEOUT_MS), signal);
  if (!status.canCommit) throw new XPaxosError('TIMEOUT', `Nothing was upgraded. ${status.problem!}`);
  const target = checkedTarget(status, core.options.verifier.roster.t, to);
  const operation = encodeOperation(OperationKind.upgrade, '', target);
  const left = { timeoutMs: deadline - clock.monotonic(), signal };
  const upgraded = (await new Promise<unknown>((resolve, reject) =>
    submit(core.proofs, 'upgrade', operation, left, resolve, (error) => reject(explained(error, target))),
  )) as Upgraded;
  if (upgraded.to === target) return upgraded;
  throw new XPaxosError(
    'MACHINE_MISMATCH',
    `The cluster runs version ${upgraded.to} and cannot go back to ${target}. To undo a change, upgrade to a higher version that reverts it.`,
  );
}
