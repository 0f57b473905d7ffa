import { onTestFinished } from 'vitest';
import { connect, openReplica } from 'xpaxos';
import { memoryNetwork } from 'xpaxos/testing';

export { allCaughtUp } from '../../examples/src/harness/conditions.ts';

export function inMemory() {
  const network = memoryNetwork();
  return { addresses: ['a.invalid:1', 'b.invalid:1', 'c.invalid:1'], transport: () => network.transport() };
}

function closedAfterTest(handle) {
  onTestFinished(() => handle.close());
  return handle;
}

export const replicaFor = async (options) => closedAfterTest(await openReplica(options));
export const clientFor = async (options) => closedAfterTest(await connect(options));

/** `target` with some members replaced, and the rest still bound to it. */
export function overriding(target, overrides) {
  return new Proxy(overrides, {
    get(_, name) {
      if (name in overrides) return overrides[name];
      return typeof target[name] === 'function' ? target[name].bind(target) : target[name];
    },
  });
}
