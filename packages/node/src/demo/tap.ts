import type { Link, Transport } from '@xpaxos/core';

export interface Tap {
  /** The frames to send in place of one. */
  sending(frame: Uint8Array, link: Link): readonly Uint8Array[];
  /** Whether to deliver a frame that has arrived. By default all are. */
  delivers?(link: Link): boolean;
}

/** The same transport, with its frames passed through `tap`. */
export function tapped(transport: Transport, tap: Tap): Transport {
  const outers = new WeakMap<Link, Link>();
  const wrap = (link: Link): Link => {
    outers.set(link, {
      peer: link.peer,
      replica: link.replica,
      get bufferedBytes() {
        return link.bufferedBytes;
      },
      send(frame) {
        for (const each of tap.sending(frame, link)) link.send(each);
      },
      pause: () => link.pause?.(),
      resume: () => link.resume?.(),
      close: () => link.close(),
    });
    return outers.get(link)!;
  };
  return {
    start: (options, events) =>
      transport.start(options, {
        opened: (link) => events.opened(wrap(link)),
        received(link, frame) {
          if (tap.delivers?.(link) ?? true) events.received(outers.get(link)!, frame);
        },
        drained: (link) => events.drained(outers.get(link)!),
        closed: (link) => events.closed(outers.get(link)!),
        unreachable: (replica, reason) => events.unreachable(replica, reason),
      }),
    update: (members) => transport.update(members),
    check: (cluster) => transport.check?.(cluster),
    close: () => transport.close(),
  };
}
