import { expect, test } from 'vitest';
import { listGroups } from '../src/protocol/groups.ts';
import { extendProof, shortestProof } from '../src/protocol/suspicion.ts';
import { NONE } from '../src/wire/statement.ts';
import { clusterOf } from './fixtures.ts';

test.each([
  [1, 1],
  [3, 3],
  [5, 10],
  [7, 35],
  [15, 6435],
])('%i replicas cycle through all %i groups, and each is primary equally often', (n, expected) => {
  const groups = listGroups(n);
  expect(new Set(groups.map(({ members }) => members.toSorted().join())).size).toBe(expected);
  expect(groups).toHaveLength(expected);
  expect(groups.every(({ members }) => new Set(members).size === (n + 1) / 2)).toBe(true);
  for (let replica = 0; replica < n; replica++) {
    expect(groups.filter(({ primary }) => primary === replica)).toHaveLength(expected / n);
  }
});

const { roster, verifier, replicaKeys } = clusterOf(5);

function suspect(view: number, signer = roster.group(view).primary) {
  const claim = { kind: 'SUSPECT', view, position: 0, head: NONE, digest: NONE, startView: 0 } as const;
  return verifier.sign(replicaKeys[signer]!, signer, claim);
}

test("a view's proof stays within one cycle, even if the same few replicas sign whenever they can", () => {
  let proof: ReturnType<typeof shortestProof> = [];
  for (let view = 1; view <= 100; view++) {
    proof = shortestProof([...proof, suspect(view, Math.min(...roster.group(view).members))], roster.t);
    expect(proof.length).toBeLessThanOrEqual(roster.groups.length);
    expect(extendProof(verifier, 1, [], proof)?.at(-1)?.view).toBe(view);
  }
});

test('a replica jumps ahead only on a run of SUSPECTs with t+1 signers', () => {
  const jump = (...run: ReturnType<typeof suspect>[]) => extendProof(verifier, 1, [], run)?.at(-1)?.view;
  expect(jump(suspect(11), suspect(12), suspect(13))).toBe(13);
  expect(jump(suspect(11), suspect(12))).toBeUndefined();
  expect(jump(suspect(11, 2), suspect(12, 2), suspect(13, 2))).toBeUndefined();
  expect(jump(suspect(11), suspect(12), suspect(14))).toBeUndefined();
  expect(jump(suspect(1, roster.group(1).passives[0]))).toBeUndefined();
});
