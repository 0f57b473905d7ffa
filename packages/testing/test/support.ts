import { onTestFinished, vi } from 'vitest';
import { connect, openReplica } from 'xpaxos';
import { memoryNetwork } from 'xpaxos/testing';

export { allCaughtUp } from '../../examples/src/harness/conditions.ts';

export const eventually = (check) => vi.waitFor(check, 20_000);

export function inMemory() {
  const network = memoryNetwork();
  return { addresses: ['a.invalid:1', 'b.invalid:1', 'c.invalid:1'], transport: () => network.transport() };
}

export async function closing(opening) {
  const handle = await opening;
  onTestFinished(() => handle.close());
  return handle;
}

export const replicaFor = (options) => closing(openReplica(options));
export const clientFor = (options) => closing(connect(options));

/** `target` with some members replaced, and the rest still bound to it. */
export function overriding(target, overrides) {
  return new Proxy(overrides, {
    get(_, name) {
      if (name in overrides) return overrides[name];
      return typeof target[name] === 'function' ? target[name].bind(target) : target[name];
    },
  });
}
