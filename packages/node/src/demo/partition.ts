import type { Link, Transport } from '@xpaxos/core';
import { tapped } from './tap.ts';

/** A transport that can lose all that peers send and all that is sent to them, while clients still get through. */
export function partitionable(inner: Transport): { transport: Transport; setCut: (isCut: boolean) => void } {
  const lossy = new Set<Link>();
  let isCut = false;
  const passes = (link: Link): boolean => {
    if (!isCut || link.replica === undefined) return true;
    lossy.add(link);
    return false;
  };
  const setCut = (cuts: boolean): void => {
    isCut = cuts;
    if (isCut) return;
    // Frames may be lost only with their link, whose end tells both sides to repeat what matters.
    for (const link of lossy) link.close();
    lossy.clear();
  };
  const sending = (frame: Uint8Array, link: Link): Uint8Array[] => (passes(link) ? [frame] : []);
  return { transport: tapped(inner, { sending, delivers: passes }), setCut };
}
