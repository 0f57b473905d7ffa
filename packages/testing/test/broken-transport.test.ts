// Each row breaks one rule of a sound transport, and names the check that must notice and what it must say.
import { transportChecks } from 'xpaxos/testing';
import { expect, test } from 'vitest';
import { inMemory, overriding } from './support.ts';

/**
 * A flaw may replace the `options` of `start`, some of the `events`, some members of each `link`, `update` or `close`.
 * It is given the sound ones.
 */
function flawed(sound, flaw) {
  const links = new Map();
  let heard;
  return {
    start(options, events) {
      heard = { ...events, ...flaw.events?.(events) };
      const outer = (link) => {
        if (!links.has(link)) links.set(link, overriding(link, flaw.link?.(link, events) ?? {}));
        return links.get(link);
      };
      const onLink = (name) => [name, (link, frame) => heard[name](outer(link), frame)];
      const relayed = Object.fromEntries(['opened', 'received', 'drained', 'closed'].map(onLink));
      return sound.start({ ...options, ...flaw.options?.(options) }, { ...heard, ...relayed });
    },
    update: (members) =>
      flaw.update ? flaw.update(sound, members, [...links.values()]) : sound.update(members),
    close: () => (flaw.close ? flaw.close(sound, [...links.values()], heard) : sound.close()),
  };
}

const sending = (send) => ({ link: (link) => ({ send: (frame) => send(link, frame) }) });
const trusting = { options: ({ crypto }) => ({ crypto: { ...crypto, verify: () => true } }) };

/** Every member goes by the file of the latest to start. */
function believingNewcomers(list) {
  const members = [];
  return {
    options({ cluster }) {
      members.splice(0, Infinity, ...cluster[list]);
      return { cluster: { ...cluster, [list]: members } };
    },
  };
}

// prettier-ignore
const BROKEN = [
  ['keeps quiet about failed dials', 'start does not wait', 'for unreachable', { events: () => ({ unreachable() {} }) }],
  ['gives up after a failed dial', 'start does not wait', 'for a link to replica 1', {
    events(events) {
      const failed = new Set();
      return {
        unreachable: (replica, reason) => (failed.add(replica), events.unreachable(replica, reason)),
        opened: (link) => failed.has(link.replica) || events.opened(link),
      };
    },
  }],
  ['calls a linked replica unreachable', 'start together', 'unreachable was called while',
    { events: (events) => ({ opened: (link) => (events.opened(link), events.unreachable(link.replica, new Error())) }) }],
  ['opens two links to a replica', 'start together', 'while another link',
    { events: (events) => ({ opened: (link) => [link, overriding(link, {})].forEach(events.opened) }) }],
  ['takes one link for each client key', 'several may share', 'a link from each client', {
    events(events) {
      const keys = new Set();
      return { opened: (link) => keys.has(link.peer) || (keys.add(link.peer), events.opened(link)) };
    },
  }],
  ['ignores Link.close', 'either end closes', 'to be reported closed', { link: () => ({ close() {} }) }],
  ['reports from inside Link.close', 'either end closes', 'from inside Link.close',
    { link: (link, events) => ({ close() { events.closed(this); link.close(); } }) }],
  ['never says that the old link closed', 'restarts', 'link to that replica was open', { events: () => ({ closed() {} }) }],
  ['drops frames on close', 'already sent leave', 'the frames:', sending((link, frame) => setImmediate(() => link.send(frame)))],
  ['leaves its links open on close', 'already sent leave', 'to be reported closed',
    { close: async () => {}, events: () => ({ drained() {} }) }],
  ['reports its links closed after close', 'no event follows', 'after Transport.close',
    { close: (sound, links, events) => sound.close().then(() => links.forEach(events.closed)) }],
  ['garbles the key', 'names the key', 'the peers', { link: (link) => ({ peer: link.peer.slice(1) }) }],
  ["takes a replica's key for that replica", 'may connect as a client', 'while another link',
    { link: (link) => ({ replica: link.replica ?? 1 }) }],
  ['admits a stranger', 'does not list', 'a link was opened', believingNewcomers('clients')],
  ['admits a client as a replica', 'no link as a replica', 'a link was opened', believingNewcomers('replicas')],
  ["takes a dialer's word", 'a dialer must prove', 'a link was opened', trusting],
  ["takes a listener's word", 'a listener must prove', 'a link was opened', trusting],
  ['lets small frames overtake', 'in order between replicas', 'the frames:',
    sending((link, frame) => (frame.length > 65_536 ? setImmediate(() => link.send(frame)) : link.send(frame)))],
  ['cuts large frames', 'between a client and a replica', 'the frames:',
    sending((link, frame) => link.send(frame.subarray(0, 65_536)))],
  ['reports from inside Link.send', 'in order between replicas', 'from inside Link.send',
    { link: (link, events) => ({ send(frame) { link.send(frame); events.drained(this); } }) }],
  ['takes frames of any size', 'a larger frame', 'a frame arrived', { options: () => ({ maxFrameBytes: Infinity }) }],
  ['masks the frame in place', 'does not change', 'that were sent', sending((link, frame) => (link.send(frame), frame.fill(0)))],
  ['receives into one buffer', 'the receiver owns', 'the kept frames', {
    events(events) {
      const buffer = new Uint8Array(1000);
      return { received: (link, frame) => (buffer.set(frame), events.received(link, buffer)) };
    },
  }],
  ["hands over the sender's own frame", 'the receiver owns', "the sender's frames", ((sent) => ({
    ...sending((link, frame) => (sent.push(frame), link.send(frame))),
    events: (events) => ({ received: (link) => events.received(link, sent.shift()) }),
  }))([])],
  ['throws on a closed link', 'never throws', 'on purpose',
    { link: (link) => ({ close() { link.close(); this.send = () => { throw new Error('on purpose'); }; } }) }],
  ['counts bytes that have left', 'bufferedBytes', 'to fall to 0', { link: () => ({ bufferedBytes: 1 }) }],
  ['never says drained', 'bufferedBytes', 'for drained', { events: () => ({ drained() {} }) }],
  ['ends its links on an update', 'keeps open links', 'the earlier link was closed',
    { update: (sound, members, links) => (links.forEach((link) => link.close()), sound.update(members)) }],
  ['dials by its first file', 'dials a new key', 'for a link to replica 0', { update() {} }],
  ['admits by its first file', 'admits an added key', 'the revoked key got a link', { update() {} }],
];

const checkFor = (rule) => transportChecks.find(({ name }) => name.includes(rule));

test.concurrent.each(BROKEN)('a transport that %s fails', async (_flaw, rule, complaint, flaw) => {
  const { addresses, transport } = inMemory();
  const subject = { addresses, transport: () => flawed(transport(), flaw) };
  await expect(checkFor(rule).run(subject, { timeoutMs: 300 })).rejects.toThrow(complaint);
});

test('every check has a transport that fails it', () => {
  expect(new Set(BROKEN.map(([, rule]) => checkFor(rule)))).toEqual(new Set(transportChecks));
});
