import { XPaxosError } from '../errors.ts';
import type { CallOptions, CommandOptions, QueryOptions } from './types.ts';

const MAX_ID_LENGTH = 1024;

export function badOption(name: string, rule: string): XPaxosError {
  return new XPaxosError('BAD_CONFIG', `"${name}" must be ${rule}.`);
}

/** Ignoring an option could break a promise that the caller counts on, so any but the `known` is refused. */
export function checkOptions(options: CallOptions | undefined, known: readonly string[]): void {
  if (options === undefined) return;
  const given: unknown = options;
  if (typeof given !== 'object' || given === null) throw badOption('options', 'an object');
  for (const name of Object.keys(options)) {
    if (known.includes(name) || Reflect.get(options, name) === undefined) continue;
    const choices = known.map((each) => `"${each}"`).join(', ');
    throw new XPaxosError(
      'BAD_CONFIG',
      `This call has no option ${JSON.stringify(name)}. It takes ${choices}.`,
    );
  }
  const { timeoutMs, signal } = options;
  if (timeoutMs !== undefined && (typeof timeoutMs !== 'number' || !(timeoutMs > 0))) {
    throw badOption('timeoutMs', 'a number of milliseconds above 0');
  }
  if (signal !== undefined && typeof (signal as Partial<AbortSignal> | null)?.aborted !== 'boolean') {
    throw badOption('signal', 'an AbortSignal');
  }
}

export function idOf(options: CommandOptions | undefined): string | undefined {
  const id: unknown = options?.id;
  if (id === undefined) return undefined;
  const text = typeof id === 'bigint' || Number.isSafeInteger(id) ? String(options?.id) : id;
  if (typeof text === 'string' && text !== '' && text.length <= MAX_ID_LENGTH) return text;
  throw badOption('id', `a whole number, or a string of 1 to ${MAX_ID_LENGTH} characters`);
}

export function isLocal(options: Pick<QueryOptions, 'consistency'> | undefined): boolean {
  const consistency: unknown = options?.consistency ?? 'linearizable';
  if (consistency === 'local' || consistency === 'linearizable') return consistency === 'local';
  throw badOption('consistency', '"linearizable" or "local"');
}

export function checkIndex(name: string, value: unknown, least: number): number {
  if (Number.isSafeInteger(value) && (value as number) >= least) return value as number;
  throw badOption(name, `a whole number from ${least}`);
}
