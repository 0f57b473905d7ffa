import type { Signer } from '@xpaxos/core';
import { nativeCrypto } from '@xpaxos/crypto';
import { demand, demandEqual } from './check.ts';
import type { TransportProbe } from './transport-probe.ts';
import type { TransportRig, TransportScripts } from './transport-rig.ts';

export const stranger = (): Signer => nativeCrypto.signer(nativeCrypto.random(32));

/** Names a member's key, but signs with another. */
function pretending(member: Signer): Signer {
  const own = stranger();
  return { publicKey: member.publicKey, sign: (text) => own.sign(text) };
}

/** Replica `target` must be listening before `dialer` starts, so that `unreachable` tells of a refusal. */
async function demandRefusal(
  { referee }: TransportRig,
  dialer: TransportProbe,
  target: number,
  honest: TransportProbe,
): Promise<void> {
  await referee.until(
    'the dial to be refused',
    () => dialer.unreachable.has(target) || honest.opened.length > 0,
  );
  demand(honest.opened.length === 0, 'a link was opened');
}

/** Who gets a link, and as whom. */
export const keyScripts: TransportScripts = {
  async 'a link names the key and the replica at its other end'(rig) {
    const [first, second] = await rig.pair();
    const client = await rig.client();
    const links = [
      first.link,
      second.link,
      await client.untilLinked(0),
      await first.probe.untilLinked(undefined),
    ];
    demandEqual(
      'the peers',
      links.map(({ peer }) => peer),
      ['r1', 'r0', 'r0', 'client'].map((id) => rig.signer(id).publicKey),
    );
  },

  async "a replica's key may connect as a client, beside that replica"(rig) {
    const [{ probe, link }] = await rig.pair();
    await rig.client({ signer: rig.signer('r1') });
    const { peer } = await probe.untilLinked(undefined);
    demandEqual('the peer', peer, rig.signer('r1').publicKey);
    demand(probe.open.has(link), "the replica's own link was closed");
  },

  async 'a key that the cluster does not list gets no link'(rig) {
    const replica = await rig.replica(0);
    const signer = stranger();
    const clients = [{ id: 'stranger', role: 'client' as const, publicKey: signer.publicKey }];
    await demandRefusal(rig, await rig.client({ signer, cluster: { ...rig.cluster, clients } }), 0, replica);
  },

  async "a client's key gets no link as a replica"(rig) {
    const replica = await rig.replica(0);
    const signer = rig.signer('client');
    const replicas = rig.cluster.replicas.with(1, {
      ...rig.cluster.replicas[1]!,
      publicKey: signer.publicKey,
    });
    const cluster = { ...rig.cluster, replicas, clients: [] };
    await demandRefusal(rig, await rig.replica(1, { signer, cluster }), 0, replica);
  },

  async 'a dialer must prove that it holds its key'(rig) {
    const replica = await rig.replica(0);
    await demandRefusal(rig, await rig.client({ signer: pretending(rig.signer('client')) }), 0, replica);
    await demandRefusal(rig, await rig.replica(1, { signer: pretending(rig.signer('r1')) }), 0, replica);
  },

  async 'a listener must prove that it holds its key'(rig) {
    await rig.replica(0, { signer: pretending(rig.signer('r0')) });
    const client = await rig.client();
    await demandRefusal(rig, client, 0, client);
  },
};
