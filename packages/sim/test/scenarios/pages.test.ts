// The pages of a log and of its ids are checked, kept, transferred and repaired.
import { expect, test } from 'vitest';
import { encodeCall } from '../../src/checkers/history.ts';
import { checkpointedPages } from '../../src/checkers/pages.ts';
import { stableAt } from './script/checkpoints.ts';
import { LogStage } from './script/log.ts';
import { CHECKPOINT_WRITES, crashAtEveryWrite } from './script/power.ts';

const PAGE_VERSION = 1;
const RECORDS_BEFORE_DUE = 3;

test('a reader refuses a false page under a true hash', () => {
  const stage = new LogStage({ liars: [2] }).passCheckpoints(1);
  stage.rewrite({ from: 2, type: 'page' }, (message) => [{ ...message, page: message.page!.with(-1, 33) }]);
  stage.expectWhole();
  expect(stage.sent({ from: 2, type: 'page' })).not.toEqual([]);
});

/** Cuts the power of all at each write of a second checkpoint. Pages take longer to write than all the rest of it. */
function crashEveryReplica(replicas: number) {
  const open = () => {
    const stage = new LogStage({ replicas });
    for (const { disk } of stage.replicas) {
      const storageFor = disk.storageFor.bind(disk);
      disk.storageFor = (process) => {
        const storage = storageFor(process);
        const putChunk: typeof storage.putChunk = (hash, chunk, done) =>
          void process.after(chunk[0] === PAGE_VERSION ? 0.15 * stage.world.delta : 0, () =>
            storage.putChunk(hash, chunk, done),
          );
        return { ...storage, putChunk };
      };
    }
    stage.passCheckpoints(1);
    for (let records = 0; records < RECORDS_BEFORE_DUE; records++) stage.append();
    stage.wait(0.2);
    return stage;
  };
  const play = (stage: LogStage) => {
    for (let records = 0; records < 2; records++) stage.append();
    stage.wait(0.3);
  };
  const check = (stage: LogStage) => stage.expectWhole();
  const victims = Array.from({ length: replicas }, (_, replica) => replica);
  expect(new Set(crashAtEveryWrite(victims, { open, play, check }))).toEqual(CHECKPOINT_WRITES);
}

test('a lone log survives a crash at every write, though its pages are the slowest', () =>
  crashEveryReplica(1));

test('a log survives a crash of all three replicas at every write', () => crashEveryReplica(3));

test('damaged pages are found and fetched again, though nobody reads them', () => {
  const stage = new LogStage().passCheckpoints(2);
  const pages = checkpointedPages(stage, stage.host(0));
  for (const [index, hash] of pages.entries()) {
    const { chunks } = stage.host(index % 3).disk;
    if (index % 2 === 0) chunks.delete(hash);
    else chunks.set(hash, chunks.get(hash)!.with(20, 0xff));
  }
  stage.expectWhole();
  expect(new Set(stage.sent({ type: 'want-chunk' }).map(({ hash }) => hash))).toEqual(new Set(pages));
  expect(stage.view).toBe(1);
});

test('a replica whose log was set aside keeps its pages, which may be the only copies', () => {
  const stage = new LogStage();
  stage.passCheckpoints(2).wait(1);
  stage.powerOff(2);
  stage.host(2).disk.setAside();
  const pages = checkpointedPages(stage, stage.host(0));
  // The others' new list is one that it has never seen.
  stage.passCheckpoints(1);
  for (const replica of [0, 1]) stage.host(replica).disk.chunks.delete(pages[0]!);
  stage.powerOn(2);
  stage.expectWhole();
  const fetched = stage.sent({ from: 2, type: 'want-chunk' }).map(({ hash }) => hash);
  expect(fetched.filter((hash) => pages.includes(hash))).toEqual([]);
});

test('the transfer of a log follows new checkpoints under load', () => {
  const stage = new LogStage({ retain: { bytes: 16 * 1024 } }).passCheckpoints(1);
  stage.powerOff(2);
  stage.passCheckpoints(2);
  // By the time that it has the first list, the pages in it are gone.
  const release = stage.hold({ to: 2, type: 'chunk' });
  stage.powerOn(2);
  stage.next({ to: 2, type: 'chunk' });
  stage.passCheckpoints(2);
  release();
  let passed = 0;
  for (; stage.noted(2, 'load').length === 0 && passed < 10; passed++) stage.passCheckpoints(1);
  expect(passed, 'the checkpoints that pass before it is loaded').toBeLessThanOrEqual(1);
  stage.expectWhole(stage.query('firstIndex') as number);
  expect(stage.view).toBe(1);
});

test('a replica that needs a page of ids that its peers have let go takes their checkpoint', () => {
  const stage = new LogStage({ idWindow: 3000 });
  const { history } = stage.referee;
  const intents = Array.from({ length: 60 }, (_, id) =>
    history.begin({ kind: 'command', name: 'append', argument: id, once: `id ${id}` }, undefined),
  );
  const attempt = (count: number) => {
    const results: unknown[] = [];
    for (const intent of intents.slice(0, count))
      stage.client.core.calls.submit(
        'append',
        encodeCall(intent),
        Infinity,
        (result) => results.push(result),
        expect.unreachable,
      );
    stage.runUntil(() => results.length === count);
    return results[0];
  };
  const first = attempt(intents.length);
  stage.appended.push(...intents.map(({ argument }) => argument as string));
  stage.passCheckpoints(1).wait(0.5);

  const victim = stage.host(2);
  const pages = checkpointedPages(stage, victim);
  for (const hash of pages) victim.disk.chunks.delete(hash);
  stage.reboot(2);
  const serve = stage.drop({ to: 2, type: 'chunk' });
  stage.wait(0.5);
  expect(attempt(1)).toEqual(first);
  stage.wait(12);
  stage.passCheckpoints(2).wait(1);
  expect(stage.host(0).disk.chunks.has(pages[0]!)).toBe(false);
  // It has every entry, so nothing else would start a transfer.
  expect(victim.state!.receipted).toBe(stage.host(0).state!.receipted);
  expect(victim.runtime!.appliedPosition).toBeLessThan(stableAt(stage));
  serve();
  stage.expectWhole();
  expect(stage.noted(2, 'load')).toHaveLength(1);
});
