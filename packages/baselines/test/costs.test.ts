// A baseline that does more work than it needs, or less, makes the comparison worthless.
import { nativeCrypto } from '@xpaxos/crypto';
import { pair } from '@xpaxos/sim/kit';
import { afterEach, expect, test, vi } from 'vitest';
import { simulation } from '../src/sim/seed.ts';
import { envelopesOf } from '../src/stacks.ts';

const PAYLOAD_BYTES = 50_000;

afterEach(() => vi.restoreAllMocks());

test.each([
  ['paxos', 3, { payloadHashes: 0, copies: 1, syncs: [1, 1, 0] }],
  ['pbft', 4, { payloadHashes: 5, copies: 3, syncs: [2, 2, 2, 2] }],
  ['zyzzyva', 4, { payloadHashes: 5, copies: 3, syncs: [1, 1, 1, 1] }],
] as const)(
  'one call to %s costs no signature, and just its hashes, copies and syncs',
  (protocol, replicas, expected) => {
    const [hash, verify] = [vi.spyOn(nativeCrypto, 'hash'), vi.spyOn(nativeCrypto, 'verify')];
    const sim = simulation(protocol, { replicas, signatures: 'ed25519' });
    const { network, replicaKeys, clientKeys, delta } = sim.world;
    const signs = [...replicaKeys, ...clientKeys].map((key) => vi.spyOn(key, 'sign'));
    sim.settle();
    sim.run(4 * delta);
    network.latency = () => 1;
    const syncs = sim.replicas.map(() => 0);
    for (const { disk, replica } of sim.replicas) {
      disk.latency = () => 0.1;
      disk.onWrite = (call) => (syncs[replica] += Number(call === 'append' && !disk.isWriting));
    }
    let copies = 0;
    network.watchers.add(
      (from, _, frame) => (copies += Number(from.replica !== undefined && frame.length > PAYLOAD_BYTES)),
    );

    sim.commit('append', pair(1, 0, PAYLOAD_BYTES));

    const payloadHashes = hash.mock.calls.filter(([data]) => data.length > PAYLOAD_BYTES).length;
    expect({ payloadHashes, copies, syncs }).toEqual(expected);
    for (const spy of [verify, ...signs]) expect(spy).not.toHaveBeenCalled();
  },
);

test('a MAC binds a message to its sender and its contents', () => {
  const { stack, cluster, crypto } = simulation('pbft', { replicas: 4 }).world;
  const [a, b, c] = cluster.replicas.map(({ publicKey }) => publicKey);
  const envelopes = (key) => envelopesOf(stack.verifier(cluster, crypto, key));
  const message = { type: 'accepted', view: 77, tip: { position: 1, head: 'a'.repeat(64) } } as const;
  const frame = envelopes(a).toReplicas(message);
  expect(envelopes(b).open(a, frame)).toEqual(message);
  expect(envelopes(b).open(c, frame)).toBeUndefined();
  expect(envelopes(b).open(a, frame.with(frame.indexOf(77), 78))).toBeUndefined();
});
