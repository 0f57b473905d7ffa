import { XPaxosError, type Client, type CommandOptions } from '@xpaxos/core';
import { connect } from '../open.ts';
import { formatResult, parseArgument } from './json.ts';
import { EXIT } from './exit-codes.ts';
import { formatStatus } from './status-table.ts';

const GLANCE_MS = 3000;

export interface ClientOptions {
  readonly cluster: string;
  readonly key: string;
  readonly timeout?: number;
  readonly json?: boolean;
}

export interface CallFlags extends ClientOptions {
  readonly id?: string;
}

function connectAs({ cluster, key }: ClientOptions): Promise<Client> {
  return connect({ cluster, key });
}

/** The time for a poll that only informs a command, and so must not use up a long `--timeout`. */
export function glanceMs({ timeout = GLANCE_MS }: ClientOptions): number {
  return Math.min(timeout, GLANCE_MS);
}

export async function call(
  kind: 'commands' | 'queries',
  name: string,
  text: string | undefined,
  options: CallFlags,
): Promise<void> {
  const argument = text === undefined ? undefined : parseArgument(text);
  await using client = await connectAs(options);
  const handler = client[kind][name];
  if (!handler) throw new XPaxosError('MACHINE_MISMATCH', `No machine has "${name}". Check the name.`);
  const callOptions: CommandOptions = { timeoutMs: options.timeout, id: options.id };
  console.log(formatResult(await handler(argument, callOptions)));
}

export async function status(options: ClientOptions): Promise<void> {
  await using client = await connectAs(options);
  const answer = await client.status({ timeoutMs: options.timeout });
  console.log(options.json ? JSON.stringify(answer, null, 2) : formatStatus(answer));
  if (!answer.canCommit) process.exitCode = EXIT.unavailable;
}
