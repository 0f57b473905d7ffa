import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { dateOf } from '@xpaxos/core/internal';
import { Violation } from '@xpaxos/sim/checkers/violation';
import type { Chains } from '../load/machine.ts';
import type { Finding } from '../replica/orders.ts';
import { nameOf } from '../settings.ts';
import type { Stage } from '../stage.ts';
import type { Moment } from './guilt.ts';

const PATIENCE_MS = 60_000;
const RETRY_MS = 100;

/** Fails the run unless `work` ends in time, even if it hangs. */
export async function inTime<Result>(work: Promise<Result>, explain: () => string): Promise<Result> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    const fail = (): void =>
      reject(new Violation('progress', `${PATIENCE_MS} ms after healing, ${explain()}`));
    timer = setTimeout(fail, PATIENCE_MS);
  });
  return await Promise.race([work, late]).finally(() => clearTimeout(timer));
}

function problemIn(finding: Finding): string | undefined {
  if ('problem' in finding) return finding.problem;
  const { problem, replicas, faults } = finding.status;
  const unwell = replicas.find((replica) => replica.problem !== undefined);
  if (unwell) return `${unwell.id} is ${unwell.role}: ${unwell.problem!}`;
  return problem ?? faults.map(({ replica }) => `${replica} is not pardoned`)[0];
}

/**
 * Waits until each replica has committed, caught up, and heard from every other that it takes part, and each
 * client is served. Only then is no fault left to count. Returns the latest view.
 */
export function recover(stage: Stage, servesEveryClient: () => Promise<boolean>): Promise<Moment> {
  let problems = ['a replica does not answer'];
  const tryUntilWell = async (): Promise<Moment> => {
    for (let attempt = 0; ; attempt++) {
      if (attempt > 0) await sleep(RETRY_MS);
      const findings = await Promise.all(stage.replicas.map((replica) => replica.examine()));
      const statuses = findings.flatMap((finding) => ('status' in finding ? [finding.status] : []));
      for (const fault of statuses.flatMap(({ faults }) => faults)) stage.accused(fault);
      problems = findings.flatMap((finding, replica) => {
        const problem = problemIn(finding);
        return problem === undefined ? [] : [`${nameOf(replica)} says: ${problem}`];
      });
      if (problems.length > 0) continue;
      problems = ['a client is not served'];
      if (!(await servesEveryClient())) continue;
      const moments = statuses.flatMap(({ replicas }) =>
        replicas.map(({ epoch, view }) => ({ epoch: epoch ?? 0, view: view ?? 0 })),
      );
      return moments.reduce((latest, each) => (dateOf(each) > dateOf(latest) ? each : latest));
    }
  };
  return inTime(tryUntilWell(), () => problems.join('\n'));
}

/** With no call under way, each replica's own state must be the one that a client reads. */
export async function checkEqual(stage: Stage, certified: Chains): Promise<void> {
  await Promise.all(
    stage.replicas.map(async (replica, index) => {
      let finding = await replica.examine();
      for (; 'problem' in finding; finding = await replica.examine()) await sleep(RETRY_MS);
      if (isDeepStrictEqual(finding.chains, certified)) return;
      throw new Violation('one-order', `${nameOf(index)} ends with another state than a client reads`);
    }),
  );
}
