import { failCall } from '../client/call.ts';
import type { ClientCore } from '../client/client-core.ts';
import { XPaxosError } from '../errors.ts';
import { encodeOperation, type OperationKind } from '../machine/operations.ts';
import type { CallOptions } from './types.ts';

export const DEFAULT_TIMEOUT_MS = 10_000;

export function timeoutOf(options: CallOptions | undefined, defaultMs: number = DEFAULT_TIMEOUT_MS): number {
  if (options === undefined) return defaultMs;
  const { timeoutMs = defaultMs, signal, ...others } = options;
  // Ignoring an option could break a promise that the caller counts on.
  const [unknown] = Object.keys(others);
  if (unknown !== undefined) {
    throw new XPaxosError(
      'BAD_CONFIG',
      `There is no call option ${JSON.stringify(unknown)}. Use "timeoutMs" or "signal".`,
    );
  }
  if (typeof timeoutMs !== 'number' || !(timeoutMs > 0)) {
    throw new XPaxosError('BAD_CONFIG', '"timeoutMs" must be a number of milliseconds above 0.');
  }
  if (signal?.aborted) throw aborted(signal);
  return timeoutMs;
}

export function aborted(signal: AbortSignal): XPaxosError {
  return new XPaxosError('ABORTED', 'The call was aborted by its signal.', { cause: signal.reason });
}

// One listener for each signal, however many calls share it.
const abortables = new WeakMap<AbortSignal, Set<() => void>>();

/** Returns a function that stops listening. */
export function onAbort(signal: AbortSignal, action: () => void): () => void {
  let actions = abortables.get(signal);
  if (!actions) {
    const created = (actions = new Set());
    abortables.set(signal, created);
    signal.addEventListener('abort', () => created.forEach((each) => each()), { once: true });
  }
  actions.add(action);
  return () => actions.delete(action);
}

function makeCall(
  core: ClientCore,
  kind: OperationKind,
  name: string,
  argument: unknown,
  options: CallOptions | undefined,
): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const timeoutMs = timeoutOf(options);
    const operation = encodeOperation(kind, name, argument);
    const signal = options?.signal;
    if (!signal) return void core.submit(name, operation, timeoutMs, resolve, reject);
    const andRelease =
      <T>(settle: (outcome: T) => void) =>
      (outcome: T): void => {
        release();
        settle(outcome);
      };
    const call = core.submit(name, operation, timeoutMs, andRelease(resolve), andRelease(reject));
    const release = onAbort(signal, () => failCall(call, aborted(signal)));
  });
}

/** A client has only the machine's type, so any name is taken to be a handler. */
export function callsOf(core: ClientCore, kind: OperationKind): object {
  const made = new Map<string, (argument?: unknown, options?: CallOptions) => Promise<unknown>>();
  return new Proxy(
    {},
    {
      get(_, name) {
        if (typeof name !== 'string' || name === 'then') return undefined;
        if (!made.has(name))
          made.set(name, (argument, options) => makeCall(core, kind, name, argument, options));
        return made.get(name);
      },
    },
  );
}
