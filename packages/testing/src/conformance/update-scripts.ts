import type { Cluster } from '@xpaxos/core';
import { demand, demandEqual } from './check.ts';
import { stranger } from './key-scripts.ts';
import type { TransportScripts } from './transport-rig.ts';

const reversed = (cluster: Cluster): Cluster => ({ ...cluster, replicas: cluster.replicas.toReversed() });

/** What a change of members asks of a transport that runs. */
export const updateScripts: TransportScripts = {
  async 'an update keeps open links, and gives the new indexes to later ones'(rig) {
    const [first, second] = await rig.pair();
    const cluster = reversed(rig.cluster);
    first.probe.update({ cluster, replica: 2 });
    second.probe.update({ cluster, replica: 1 });
    await rig.replica(0, { cluster, signer: rig.signer('r2') });
    const link = await rig.referee.until('a link to the third replica', () =>
      first.probe.opened.find(({ peer }) => peer === rig.signer('r2').publicKey),
    );
    demandEqual('the index of the later link', link.replica, 0);
    demand(first.probe.open.has(first.link), 'the earlier link was closed');
    first.probe.send(first.link, Uint8Array.of(1));
    await second.probe.untilReceived(second.link, 1);
  },

  async 'after an update a client dials a new key at a new address'(rig) {
    const [r0, r1] = rig.cluster.replicas;
    const client = await rig.client({ cluster: { ...rig.cluster, replicas: [r0!] } });
    const signer = stranger();
    const cluster = { ...rig.cluster, replicas: [{ ...r1!, publicKey: signer.publicKey }] };
    await rig.replica(0, { cluster, signer });
    client.update({ cluster, replica: undefined });
    demandEqual('the peer', (await client.untilLinked(0)).peer, signer.publicKey);
  },

  async 'after an update a replica admits an added key, and not a revoked one'(rig) {
    const replica = await rig.replica(0);
    const signer = stranger();
    const clients = [{ id: 'added', role: 'client' as const, publicKey: signer.publicKey }];
    const cluster = { ...rig.cluster, clients };
    replica.update({ cluster, replica: 0 });
    const revoked = await rig.client();
    await rig.referee.until(
      'the revoked key to be refused',
      () => revoked.unreachable.has(0) || revoked.opened[0],
    );
    demand(replica.opened.length + revoked.opened.length === 0, 'the revoked key got a link');
    await (await rig.client({ cluster, signer })).untilLinked(0);
  },
};
