import type { Link, Transport } from '@xpaxos/core';

/** The frames to send in place of one. `to` is undefined for a client. */
export type Filter = (frame: Uint8Array, to: number | undefined) => readonly Uint8Array[];

/** The same transport, with all that it sends passed through `filter`. */
export function tapped(transport: Transport, filter: Filter): Transport {
  const taps = new WeakMap<Link, Link>();
  const tapOf = (link: Link): Link => {
    const send = (frame: Uint8Array): void => {
      for (const each of filter(frame, link.replica)) link.send(each);
    };
    if (!taps.has(link)) {
      taps.set(link, {
        peer: link.peer,
        replica: link.replica,
        get bufferedBytes() {
          return link.bufferedBytes;
        },
        send,
        close: () => link.close(),
      });
    }
    return taps.get(link)!;
  };
  return {
    start: (options, events) =>
      transport.start(options, {
        opened: (link) => events.opened(tapOf(link)),
        received: (link, frame) => events.received(tapOf(link), frame),
        drained: (link) => events.drained(tapOf(link)),
        closed: (link) => events.closed(tapOf(link)),
        unreachable: (replica, reason) => events.unreachable(replica, reason),
      }),
    update: (members) => transport.update(members),
    close: () => transport.close(),
  };
}
