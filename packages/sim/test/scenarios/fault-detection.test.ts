import { checkEvidence } from '@xpaxos/core';
import { pardonText, toFault, type Evidence } from '@xpaxos/core/internal';
import { describe, expect, test } from 'vitest';
import { diary } from './script/diary.ts';
import { Stage } from './script/stage.ts';

const misspellingDiary = {
  ...diary,
  commands: {
    write: (...[state, word]: Parameters<typeof diary.commands.write>) =>
      diary.commands.write(state, word.replace('second', 'secnod')),
  },
};

function withWrongResults(replicas: number, wrong: number) {
  const stage = new Stage({ replicas, liars: [wrong] });
  stage.machines.set(stage.host(wrong), misspellingDiary);
  stage.write('first');
  stage.wait(1);
  stage.budget.lies(wrong);
  return stage;
}

function equivocate(stage: Stage) {
  const liar = stage.corrupt(0);
  const { entry } = liar.propose([1], []);
  liar.tip = { position: entry.position - 1, head: entry.parent, time: entry.time + 1 };
  liar.propose([1], []);
}

interface Case {
  readonly kind: string;
  readonly open?: () => Stage;
  readonly misbehave: (stage: Stage) => void;
}

const CASES: Record<Evidence['type'], Case> = {
  equivocation: { kind: 'fork', misbehave: equivocate },
  omission: {
    kind: 'state-loss',
    misbehave: (stage) => stage.takeOver(0).reports({ certificate: undefined, tail: [] }).suspect(1),
  },
  contradiction: {
    kind: 'fork',
    misbehave(stage) {
      const { certificate } = stage.host(0).state!;
      stage.write('denied');
      const liar = stage.takeOver(0);
      const { entry } = stage.sent({ type: 'prepare' }).at(-1)!;
      liar.reports({ certificate, tail: liar.forkFrom(entry, 2) }).suspect(1);
    },
  },
  'wrong-result': { kind: 'divergence', open: () => withWrongResults(5, 0), misbehave: () => undefined },
};

/** r0 misbehaves while r4 is down. */
function expose({ open = () => Stage.open({ replicas: 5 }), misbehave }: Case) {
  const stage = open();
  const events: Evidence[] = [];
  stage.client.core.listeners.add({ fault: (evidence) => events.push(evidence) });
  stage.powerOff(4);
  misbehave(stage);
  stage.write('second');
  stage.wait(2);
  return { stage, events };
}

const docketOf = (stage: Stage, replica: number) =>
  stage.host(replica).state!.docket.evidence.map((evidence) => toFault(stage.world.roster, evidence));

describe.each(Object.entries(CASES))('evidence of %s', (type, scenario) => {
  const charge = { replica: 'r0', kind: scenario.kind };

  test('reaches the client and a replica that was away, and outlasts a restart', () => {
    const { stage, events } = expose(scenario);
    expect(stage.host(1).state!.docket.evidence).toMatchObject([{ type }]);
    expect(events.map((evidence) => evidence.type)).toContain(type);

    stage.powerOn(4);
    expect(docketOf(stage, 4)).toEqual([]);
    stage.wait(3);
    const held = docketOf(stage, 4);
    expect(held).toMatchObject([charge]);
    // No time passes, so it can only have come from the disk.
    stage.reboot(4);
    expect(docketOf(stage, 4)).toEqual(held);
  });

  test('holds offline, but not for another cluster or with any byte altered', () => {
    const { stage } = expose(scenario);
    const { cluster, crypto } = stage.world;
    const { evidence } = docketOf(stage, 1)[0]!;
    expect(checkEvidence(cluster, crypto, evidence)).toMatchObject(charge);
    expect(() => checkEvidence({ ...cluster, id: 'c'.repeat(32) }, crypto, evidence)).toThrow(
      /proves nothing/,
    );

    const outcomes = new Set();
    for (const index of Buffer.from(evidence, 'hex').keys()) {
      const altered = Buffer.from(evidence, 'hex');
      altered[index]! ^= 1;
      try {
        checkEvidence(cluster, crypto, altered.toString('hex'));
        outcomes.add(`accepted with byte ${index} altered`);
      } catch (error) {
        outcomes.add((error as { code: string }).code);
      }
    }
    expect(outcomes).toEqual(new Set(['BAD_EVIDENCE', 'UNSUPPORTED_VERSION']));
  });
});

test("a replica that forked is in no view until an admin pardons it, and a client's pardon does nothing", () => {
  const stage = Stage.open({ replicas: 5 });
  const { cluster, roster, adminKey } = stage.world;
  equivocate(stage);
  stage.write('second');

  const takesPartInOneCycle = () => {
    const [until, members] = [stage.view + roster.groups.length, new Set<number>()];
    while (stage.view < until) {
      stage.reboot(roster.group(stage.view).members.find((member) => member !== 0)!);
      stage.write('again');
      stage.wait(1);
      for (const member of roster.group(stage.view).members) members.add(member);
    }
    return members.has(0);
  };
  const pardonWith = (signer: typeof adminKey, admin = signer.publicKey) => {
    const { view } = stage;
    const pardon = {
      epoch: 0,
      replica: 0,
      view,
      admin,
      signature: signer.sign(pardonText(cluster.id, 0, 0, view)),
    };
    stage.send(stage.client, [stage.host(2)], { type: 'status-request', id: 1, pardon });
    stage.wait(2);
  };

  expect(takesPartInOneCycle()).toBe(false);
  pardonWith(stage.client.signer);
  pardonWith(stage.client.signer, adminKey.publicKey);
  pardonWith(stage.host(0).signer);
  expect(takesPartInOneCycle()).toBe(false);

  const { evidence } = stage.host(1).state!.docket;
  pardonWith(adminKey);
  stage.send(stage.host(0), stage.benign, { type: 'faults', evidence, pardons: [] });
  expect(takesPartInOneCycle()).toBe(true);
  expect(roster.everyone.flatMap((replica) => docketOf(stage, replica))).toEqual([]);
  stage.settle();
});

const ROLES = [3, 5].flatMap((n) =>
  Array.from(
    { length: n },
    (_, index) => [index === 0 ? 'primary' : index < n / 2 ? 'follower' : 'passive', index, n] as const,
  ),
);

test.each(ROLES)('wrong results on %s r%i of %i reach no client, and it is named', (_role, wrong, n) => {
  const stage = withWrongResults(n, wrong);
  expect(stage.write('second')).toBe('first second');
  expect(stage.write('third')).toBe('first second third');
  stage.settle();
  stage.wait(3);
  for (const { replica } of stage.benign)
    expect(docketOf(stage, replica)).toMatchObject([{ replica: `r${wrong}`, kind: 'divergence' }]);
});
