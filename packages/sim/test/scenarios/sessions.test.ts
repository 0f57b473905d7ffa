// A session that the table has dropped can never be made to apply anything again.
import {
  encodeOperation,
  MAX_SESSIONS_PER_KEY,
  OperationKind,
  sealBundle,
  type BundleContents,
} from '@xpaxos/core/internal';
import { expect, test } from 'vitest';
import { expectWhole, MIB, passCheckpoints } from './script/checkpoints.ts';
import { Stage } from './script/stage.ts';

const BATCH = 512;

/** Opens and uses sessions of the first client's key, as so many processes that share it would. */
function crowd(stage: Stage, sessions: number) {
  const { cluster, crypto } = stage.world;
  const { client } = stage;
  const order = (headers: Pick<BundleContents, 'kind' | 'nonce' | 'session'>[]) => {
    const { log } = stage.host(0).state!;
    const from = log.length + 1;
    for (const header of headers) {
      const contents = { ...header, key: client.publicKey, first: 0, acknowledged: 0, operations: [] };
      const bundle = sealBundle(contents, cluster.id, client.signer, crypto);
      stage.send(client, [stage.host(0)], { type: 'request', bundle });
    }
    stage.wait(0.3);
    const entries = Array.from(
      { length: log.length - from + 1 },
      (_, index) => log.at(from + index)!.cached!,
    );
    return entries.flatMap(({ position, bundles }) =>
      bundles.map(({ contents: { nonce } }, index) => ({ nonce, session: `${position}.${index}` })),
    );
  };
  for (let left = sessions; left > 0; left -= BATCH) {
    const length = Math.min(left, BATCH);
    const opened = order(
      Array.from({ length }, () => ({ kind: 'open', nonce: crypto.random(16), session: '' })),
    );
    expect(order(opened.map((session) => ({ ...session, kind: 'calls' })))).toHaveLength(length);
  }
}

test('after the session table overflows, replayed bundles apply nothing and their client is told', () => {
  const stage = Stage.open({ checkpointBytes: 6 * MIB });
  const [evicted, spared] = [stage.client, stage.addClient(stage.client.signer)];
  const otherKey = stage.addClient();
  stage.write('second');
  const requests = stage.sent({ from: evicted, type: 'request' });
  const bundles = [...new Map(requests.map((request) => [request.bundle.digest, request])).values()];
  stage.write('other', otherKey);
  stage.write('spared', spared);
  crowd(stage, MAX_SESSIONS_PER_KEY - 1);

  // The table that counts from here on is one that came from a checkpoint.
  const padding = { kind: 'command', name: 'pass', argument: '.'.repeat(MIB) } as const;
  passCheckpoints(stage, 1, () => void stage.finish(stage.submit(padding, otherKey.core)));
  for (const replica of [0, 1, 2]) stage.reboot(replica);
  stage.write('restarted', otherKey);

  const { log } = stage.host(stage.primary).state!;
  const { length } = log;
  for (const request of bundles) {
    stage.send(evicted, [stage.host(stage.primary)], request);
    stage.wait(0.3);
  }
  expect([bundles.length, log.length]).toEqual([3, length + 3]);
  expect(() => stage.write('lost')).toThrow(expect.objectContaining({ code: 'SESSION_EXPIRED' }));
  stage.write('still', spared);
  expect(expectWhole(stage)).toBe('first second other spared restarted still last');
});

test('a client whose session was used by another holder of its key is told, and goes on', () => {
  const stage = Stage.open();
  const { client } = stage;
  const { cluster, crypto } = stage.world;
  const { contents } = stage.sent({ from: client, type: 'request' }).at(-1)!.bundle;
  const operations = [1, 2].map(() => encodeOperation(OperationKind.command, 'no such command', undefined));
  const first = contents.first + contents.count;
  const bundle = sealBundle({ ...contents, first, operations }, cluster.id, client.signer, crypto);
  stage.send(client, [stage.host(stage.primary)], { type: 'request', bundle });
  stage.wait(0.3);

  // The table now holds two results under the number of this one call.
  expect(() => stage.write('lost')).toThrow(
    expect.objectContaining({ code: 'SESSION_EXPIRED', message: expect.stringContaining('Another holder') }),
  );
  stage.write('next');
  expect(expectWhole(stage)).toBe('first next last');
});
