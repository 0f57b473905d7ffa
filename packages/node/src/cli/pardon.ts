import { BaseHandle, provenFaults, startClient, type Fault, type HandleParts } from '@xpaxos/core';
import { wire } from '../open.ts';
import { glanceMs, type ClientOptions } from './client-commands.ts';

/** Unlike `status` it asks for no commit, which a cluster that needs a pardon may be unable to make. */
class FaultReader extends BaseHandle {
  readonly faults: (timeoutMs: number) => Promise<Fault[] | undefined>;

  constructor(parts: HandleParts) {
    super(parts);
    this.faults = (timeoutMs) => provenFaults(parts.source.core, timeoutMs);
  }
}

export async function pardon(replica: string, options: ClientOptions): Promise<void> {
  const { cluster, key, timeout, json } = options;
  await using client = await startClient(wire({ cluster, key }), FaultReader);
  const faults = await client.faults(glanceMs(options));
  // Even with no fault in sight, since a replica that did not answer may hold evidence.
  await client.pardon(replica, { timeoutMs: timeout });
  const wasClear = faults?.every((fault) => fault.replica !== replica);
  const text = wasClear
    ? `${replica} has no proven fault, so there was nothing to pardon.`
    : `Pardoned ${replica}.`;
  console.log(json ? JSON.stringify({ pardoned: replica }) : text);
}
