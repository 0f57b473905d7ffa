import { XPaxosError } from '@xpaxos/core';
import type { TlsFiles } from '@xpaxos/transport-ws';
import { openReplica } from '../open.ts';
import { keepHeapHeadroom } from './heap-headroom.ts';
import { loadMachine } from './load-machine.ts';
import { stderrLogger } from './output.ts';

export interface ServeOptions {
  readonly cluster: string;
  readonly key: string;
  readonly data: string;
  readonly machine: string;
  readonly listen?: string;
  readonly tlsCert?: string;
  readonly tlsKey?: string;
  readonly maxClients?: number;
  readonly maxClientsPerKey?: number;
  readonly acceptNewResults?: boolean;
}

const STOP_SIGNALS = ['SIGTERM', 'SIGINT'] as const;

/** Only the first signal is caught, so a second one ends a stop that hangs. */
function firstStopSignal(): Promise<string> {
  return new Promise((resolve) => {
    const caught = (signal: string): void => {
      for (const name of STOP_SIGNALS) process.off(name, caught);
      resolve(signal);
    };
    for (const name of STOP_SIGNALS) process.on(name, caught);
  });
}

function tlsFiles({ tlsCert: cert, tlsKey: key }: ServeOptions): TlsFiles | undefined {
  if (cert !== undefined && key !== undefined) return { cert, key };
  if (cert === key) return undefined;
  throw new XPaxosError('BAD_CONFIG', '--tls-cert and --tls-key go together. Give both, or neither.');
}

/** Runs until a signal arrives. Throws the reason if the replica stops itself. */
export async function serve(options: ServeOptions): Promise<void> {
  keepHeapHeadroom();
  const machine = await loadMachine(options.machine);
  const signalled = firstStopSignal();
  const { cluster, key, data, listen, acceptNewResults, maxClients, maxClientsPerKey } = options;
  const replica = await openReplica({
    cluster,
    key,
    data,
    listen,
    acceptNewResults,
    machine,
    tls: tlsFiles(options),
    connections: { maxClients, maxClientsPerKey },
    logger: stderrLogger,
  });
  stderrLogger.info(
    `${replica.id} is serving ${machine.name} from ${options.data} (process ${process.pid}).`,
  );

  const stopped = signalled.then((signal) => {
    stderrLogger.info(`${replica.id} is stopping on ${signal}.`);
    return replica.close();
  });
  await Promise.race([stopped, replica.closed]);
  const reason = await replica.closed;
  if (reason) throw reason;
}
