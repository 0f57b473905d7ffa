import { demandBytes, sample, samples } from './bytes.ts';
import { demandEqual } from './check.ts';
import type { TransportProbe } from './transport-probe.ts';
import type { TransportScripts } from './transport-rig.ts';

/** Shows that the two have the same link in hand. */
async function demandTalk(
  from: TransportProbe,
  to: TransportProbe,
  indexes: [number, number],
): Promise<void> {
  const [outgoing, incoming] = [await from.untilLinked(indexes[1]), await to.untilLinked(indexes[0])];
  const frame = sample(10, indexes.join());
  from.send(outgoing, frame);
  demandBytes('the frames', await to.untilReceived(incoming, 1), [frame]);
}

/** Opening, keeping and ending links. */
export const linkScripts: TransportScripts = {
  async 'start does not wait for peers, reports them unreachable, and keeps trying'(rig) {
    const probes = [await rig.replica(0), await rig.client()];
    for (const { unreachable } of probes) {
      await rig.referee.until('unreachable to be called', () => unreachable.has(1) && unreachable.has(2));
    }
    await rig.replica(1);
    for (const probe of probes) await probe.untilLinked(1);
  },

  async 'replicas that start together get one link to each other replica'(rig) {
    const probes = await Promise.all([0, 1, 2].map((index) => rig.replica(index)));
    for (const [index, probe] of probes.entries()) {
      const others = [0, 1, 2].filter((other) => other !== index);
      for (const other of others) await demandTalk(probe, probes[other]!, [index, other]);
      const linked = [...probe.open].map(({ replica }) => replica);
      demandEqual(`the links of replica ${index}`, linked.sort(), others);
    }
  },

  async 'a client links to every replica, and several may share a key'(rig) {
    const replicas = await Promise.all([0, 1, 2].map((index) => rig.replica(index)));
    const clients = [await rig.client(), await rig.client()];
    for (const [index, { open }] of replicas.entries()) {
      for (const client of clients) await client.untilLinked(index);
      const hasBoth = (): boolean => [...open].filter(({ replica }) => replica === undefined).length === 2;
      await rig.referee.until('a link from each client', hasBoth);
    }
  },

  async 'a link that either end closes is reported to both, and replaced'(rig) {
    const [{ probe: first }, { probe: second }] = await rig.pair();
    for (const closer of [0, 1]) {
      const links = [await first.untilLinked(1), await second.untilLinked(0)] as const;
      (closer === 0 ? first : second).closeLink(links[closer]!);
      await first.untilClosed(links[0]);
      await second.untilClosed(links[1]);
      await demandTalk(first, second, [0, 1]);
    }
  },

  async 'a replica that restarts is linked again, by peers and by clients'(rig) {
    const [{ probe: old }, peer] = await rig.pair();
    const client = await rig.client();
    const clientLink = await client.untilLinked(0);
    await old.close();
    const restarted = await rig.replica(0);
    await peer.probe.untilClosed(peer.link);
    await client.untilClosed(clientLink);
    await demandTalk(peer.probe, restarted, [1, 0]);
    await client.untilLinked(0);
  },

  async 'close lets the frames already sent leave, then ends every link'(rig) {
    const [closer, other] = await rig.pair();
    const frames = samples(20, 1000);
    closer.probe.send(closer.link, ...frames);
    await closer.probe.close();
    await other.probe.untilClosed(other.link);
    demandBytes('the frames', await other.probe.untilReceived(other.link, 0), frames);
  },

  async 'no event follows close'(rig) {
    const [closer, other] = await rig.pair();
    closer.probe.send(closer.link, ...samples(20, 1000));
    other.probe.send(other.link, ...samples(20, 1000));
    await closer.probe.close();
    // A dial that was left running would find this one.
    await rig.replica(2);
    await other.probe.untilLinked(2);
  },
};
