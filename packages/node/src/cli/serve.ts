import { logEvent, XPaxosError, type Monitored } from '@xpaxos/core';
import type { TlsFiles } from '@xpaxos/transport-ws';
import { listen, type Address } from '../listen.ts';
import { metricsEndpoints } from '../metrics/endpoints.ts';
import { openReplica } from '../open.ts';
import { keepHeapHeadroom } from './heap-headroom.ts';
import { loadMachine } from './load-machine.ts';
import { stderrLogger, type LogFormat } from './loggers.ts';
import { firstSignal } from './signals.ts';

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
  readonly metrics?: Address;
  readonly logFormat: LogFormat;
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
  const signalled = firstSignal();
  const logger = stderrLogger(options.logFormat);
  let monitored: Monitored | undefined = undefined;
  using endpoints =
    options.metrics &&
    (await listen(
      options.metrics,
      '--metrics',
      metricsEndpoints(() => monitored),
    ));
  const { cluster, key, data, acceptNewResults, maxClients, maxClientsPerKey } = options;
  const replica = await openReplica({
    cluster,
    key,
    data,
    listen: options.listen,
    acceptNewResults,
    machine,
    tls: tlsFiles(options),
    connections: { maxClients, maxClientsPerKey },
    logger,
  });
  monitored = replica;
  const { id } = replica;
  const metrics = endpoints && `${endpoints.url}metrics`;
  const serving = `${id} is serving ${machine.name} from ${data} (process ${process.pid}).`;
  const fields = { replica: id, machine: machine.name, data, pid: process.pid, metrics };
  logEvent(logger, 'serving', metrics ? `${serving} Its metrics are at ${metrics}` : serving, fields);

  const stopped = signalled.then((signal) => {
    logEvent(logger, 'stopping', `${id} is stopping on ${signal}.`, { signal });
    return replica.close();
  });
  await Promise.race([stopped, replica.closed]);
  const reason = await replica.closed;
  if (reason) throw reason;
}
