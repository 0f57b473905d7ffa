import { messageOf, XPaxosError } from '../errors.ts';
import { Archive } from './archive.ts';
import type { ExecutorParts } from './executor.ts';
import { logMachine } from './log-machine.ts';
import type { StateKind } from './state/held-state.ts';
import { logState } from './state/log-state.ts';
import { plainState } from './state/plain-state.ts';
import { streamedState } from './state/streamed-state.ts';

export function stateKindOf({ machine, roster, crypto, pages }: ExecutorParts): StateKind {
  if (machine.name === logMachine.name)
    return logState(() => new Archive(pages, roster.cluster.retain), crypto);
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
