import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { connectLog, openLog } from 'xpaxos';
import { memoryCluster, memoryNetwork } from 'xpaxos/testing';
import { decodeMessage, encodeMessage } from '@xpaxos/core/internal';
import { nativeCrypto } from '@xpaxos/crypto';
import { closing, overriding } from './support.ts';

/** A checkpoint after about every sixth entry, and pages of 2 KiB. */
export const SMALL = { checkpointBytes: 16 * 1024, deltaMs: 50 };

/** Gives paths in a directory that goes with the test. */
export function scratch() {
  const directory = mkdtempSync(join(tmpdir(), 'xpaxos-'));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return (name = '') => join(directory, name);
}

export async function runningLog(settings = {}) {
  const cluster = memoryCluster({ ...SMALL, ...settings });
  await Promise.all(cluster.ids.map((id) => closing(openLog(cluster.replica(id)))));
  const log = await closing(connectLog(cluster.client()));
  await log.ready();
  return { cluster, log };
}

/** One at a time, so that each makes an entry. */
export async function appendEach(log, count, label = 'a') {
  for (let at = 0; at < count; at++) await log.append(`${label}${at}`.padEnd(200), { id: `${label}${at}` });
}

export async function recordsOf(log, options) {
  const records = [];
  for await (const record of log.read(options)) records.push(record);
  return records;
}

/** Starts what `restore` wrote, on links in memory. Gives its replicas, and options for a client with an old key. */
export async function startRestored(
  restored,
  open,
  options = {},
  ids = restored.replicas.map(({ id }) => id),
) {
  const network = memoryNetwork();
  const as = (key) => ({ cluster: restored.cluster, key, transport: network.transport() });
  const wanted = restored.replicas.filter(({ id }) => ids.includes(id));
  const replicas = await Promise.all(
    wanted.map(({ key, data }) => closing(open({ ...as(key), data, ...options }))),
  );
  return { replicas, as };
}

/** Lets `alter(replica, part)` change, delay or drop (with null) each part of a backup on its way to the client. */
export function altering(transport, alter) {
  return overriding(transport, {
    start: (options, events) =>
      transport.start(
        options,
        overriding(events, {
          async received(link, frame) {
            const message = decodeMessage(frame, nativeCrypto);
            if (message.type !== 'backup-part' || !message.part) return events.received(link, frame);
            const part = await alter(link.replica, message.part);
            if (part !== null) events.received(link, encodeMessage({ ...message, part }));
          },
        }),
      ),
  });
}
