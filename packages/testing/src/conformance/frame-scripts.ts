import { demandBytes, sample, samples } from './bytes.ts';
import { demand } from './check.ts';
import { MAX_FRAME_BYTES, type End, type TransportScripts } from './transport-rig.ts';

async function demandExchange(ends: readonly [End, End]): Promise<void> {
  const lengths = [
    1,
    MAX_FRAME_BYTES,
    2,
    70_000,
    ...Array.from({ length: 200 }, (_, index) => 3 + index * 7),
  ];
  const sent = ends.map((_, side) => lengths.map((length) => sample(length, `${side} ${length}`)));
  for (const [side, { probe, link }] of ends.entries()) probe.send(link, ...sent[side]!);
  for (const [side, { probe, link }] of ends.entries()) {
    demandBytes('the frames', await probe.untilReceived(link, lengths.length), sent[1 - side]!);
  }
}

/** What travels on a link. */
export const frameScripts: TransportScripts = {
  async 'frames of up to maxFrameBytes arrive whole and in order between replicas'(rig) {
    await demandExchange(await rig.pair('replica'));
  },

  async 'frames of up to maxFrameBytes arrive whole and in order between a client and a replica'(rig) {
    await demandExchange(await rig.pair('client'));
  },

  async 'a larger frame ends the link instead of arriving'(rig) {
    const [receiver, sender] = await rig.pair('client');
    sender.probe.send(sender.link, sample(MAX_FRAME_BYTES + 1, 0), sample(1, 1));
    const { open, frames } = receiver.probe;
    await rig.referee.until('the link to end', () => !open.has(receiver.link) || frames.length > 0);
    demand(frames.length === 0, 'a frame arrived');
  },

  async 'send does not change the frame'(rig) {
    const [first, second] = await rig.pair('client');
    for (const [from, to] of [
      [first, second],
      [second, first],
    ] as const) {
      const frames = [sample(10, 0), sample(100_000, 1)];
      from.probe.send(from.link, ...frames);
      await to.probe.untilReceived(to.link, frames.length);
      demandBytes('the frames that were sent', frames, [sample(10, 0), sample(100_000, 1)]);
    }
  },

  async 'the receiver owns each frame and may keep it'(rig) {
    const [sender, { probe, link }] = await rig.pair();
    const frames = samples(20, 1000);
    // One at a time, since a buffer that is reused shows only once it has been filled again.
    for (const [index, frame] of frames.entries()) {
      sender.probe.send(sender.link, frame);
      await probe.untilReceived(link, index + 1);
    }
    const kept = probe.frames.map((frame) => frame.kept);
    demandBytes('the kept frames', kept, frames);
    for (const frame of kept) frame.fill(0);
    demandBytes("the sender's frames, after the receiver changed its own", frames, samples(20, 1000));
  },

  async 'send never throws, even on a link that has closed'(rig) {
    const ends = await rig.pair();
    const sendOnBoth = (): void => ends.forEach(({ probe, link }) => probe.send(link, sample(10, 0)));
    ends[0].probe.closeLink(ends[0].link);
    sendOnBoth();
    for (const { probe, link } of ends) await probe.untilClosed(link);
    sendOnBoth();
    for (const { probe } of ends) await probe.close();
    sendOnBoth();
  },

  async 'bufferedBytes counts only what has not left, and drained tells when it falls'(rig) {
    const [{ probe, link }, receiver] = await rig.pair();
    const frames = samples(16, MAX_FRAME_BYTES);
    probe.send(link, ...frames);
    const buffered = link.bufferedBytes;
    demand(buffered >= 0 && buffered <= frames.length * MAX_FRAME_BYTES, `bufferedBytes is ${buffered}`);
    await receiver.probe.untilReceived(receiver.link, frames.length);
    await rig.referee.until('bufferedBytes to fall to 0', () => link.bufferedBytes === 0);
    if (buffered > 0) await rig.referee.until('drained to be called', () => probe.drainedTo.get(link) === 0);
  },
};
