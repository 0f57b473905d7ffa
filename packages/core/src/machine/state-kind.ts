import { messageOf, XPaxosError } from '../errors.ts';
import type { AnyMachine } from './define-machine.ts';
import type { StateKind } from './state/held-state.ts';
import { plainState } from './state/plain-state.ts';
import { streamedState } from './state/streamed-state.ts';

export function stateKindOf(machine: AnyMachine): StateKind {
  const initial = (): unknown => {
    try {
      return machine.initial();
    } catch (cause) {
      const message = `The machine's "initial" threw: ${messageOf(cause)}. Fix it and start again.`;
      throw new XPaxosError('MACHINE_FAILED', message, { cause });
    }
  };
  if (!machine.snapshot || !machine.restore) return plainState(initial);
  return streamedState({
    initial,
    snapshot: machine.snapshot.bind(machine),
    restore: machine.restore.bind(machine),
  });
}
