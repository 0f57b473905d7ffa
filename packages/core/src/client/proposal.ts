import { XPaxosError } from '../errors.ts';
import type { Done } from '../ports.ts';
import { sealChange } from '../wire/bundle.ts';
import type { Change } from '../wire/change.ts';
import type { ClientCore, ClientListener } from './client-core.ts';
import type { Cancel } from './flow.ts';

/** Asks for a change of members until its epoch has ended, by this change or by another. */
export function proposeChange(core: ClientCore, change: Change, done: Done): Cancel {
  const { router } = core;
  const { clock, send, signer, verifier } = core.options;
  const { id, deltaMs } = verifier.roster.cluster;
  const request = { type: 'request', bundle: sealChange(change, id, signer, verifier.crypto) } as const;
  let stopTimer: Cancel | undefined;
  const cancel = (): void => {
    stopTimer?.();
    stopWatching();
    core.listeners.delete(listener);
  };
  const ask = (to: readonly number[]): void => {
    send(to, request);
    stopTimer?.();
    stopTimer = clock.after(2 * deltaMs, () => ask(router.reachable));
  };
  const conclude = (): void => {
    cancel();
    const { entry } = core.options.verifier.roster.at(change.epoch + 1)!.origin!.succession;
    const problem =
      'Another change of members came first, so this one was not made. Look at the members, and try again.';
    done(
      entry.bundles[0]!.digest === request.bundle.digest ? undefined : new XPaxosError('CONFLICT', problem),
    );
  };
  const listener: Partial<ClientListener> = { viewStarted: () => ask(router.targets), epochBegan: conclude };
  core.listeners.add(listener);
  const stopWatching = core.whenClosed.add(({ code, message }) => {
    cancel();
    done(new XPaxosError(code, message, { outcome: 'unknown' }));
  });
  if (verifier.roster.epoch > change.epoch) conclude();
  else ask(router.targets);
  return cancel;
}
