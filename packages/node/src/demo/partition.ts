import type { Link, Transport } from '@xpaxos/core';

/** A transport that can lose all that peers send and all that is sent to them, while clients still get through. */
export function partitionable(inner: Transport): { transport: Transport; setCut: (isCut: boolean) => void } {
  const guarded = new Map<Link, Link>();
  let isCut = false;
  const loses = (link: Link): boolean => isCut && link.replica !== undefined;
  const guard = (link: Link): Link => {
    guarded.set(link, {
      peer: link.peer,
      replica: link.replica,
      get bufferedBytes() {
        return link.bufferedBytes;
      },
      send: (frame) => loses(link) || link.send(frame),
      close: () => link.close(),
    });
    return guarded.get(link)!;
  };
  const transport: Transport = {
    start: (options, events) =>
      inner.start(options, {
        opened: (link) => events.opened(guard(link)),
        received: (link, frame) => loses(link) || events.received(guarded.get(link)!, frame),
        drained: (link) => events.drained(guarded.get(link)!),
        closed(link) {
          events.closed(guarded.get(link)!);
          guarded.delete(link);
        },
        unreachable: (replica, reason) => events.unreachable(replica, reason),
      }),
    update: (members) => inner.update(members),
    close: () => inner.close(),
  };
  const setCut = (cuts: boolean): void => {
    // Frames may be lost only with their link, whose end tells both sides to repeat what matters.
    if (!cuts) for (const link of guarded.keys()) if (loses(link)) link.close();
    isCut = cuts;
  };
  return { transport, setCut };
}
