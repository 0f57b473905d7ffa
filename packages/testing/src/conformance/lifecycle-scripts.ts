import { demandBytes, hashOf, sample, samples } from './bytes.ts';
import { demand, demandEqual } from './check.ts';
import type { StorageScripts } from './storage-rig.ts';

/** Opening, closing and setting aside. */
export const lifecycleScripts: StorageScripts = {
  async 'a new storage has a name, no records and nothing set aside'(rig) {
    const probe = rig.unopened();
    const { name } = probe.storage;
    demand(typeof name === 'string' && name !== '', 'its name must say where the data is');
    demandEqual('the first open', await probe.open(), { hasSetAside: false, records: [], extents: [] });
  },

  async 'open takes sole ownership until close'(rig) {
    const owner = await rig.opened();
    // Twice, since closing the one that was refused must not release the owner's lock.
    for (const other of [rig.unopened(), rig.unopened()]) {
      await other.failToOpen('DATA_DIR_LOCKED');
      await other.close();
    }
    await owner.append(sample(10, 0));
    const [, { records }] = await rig.restart(owner);
    demandBytes("the owner's records", records, [sample(10, 0)]);
  },

  async 'what replay throws fails the open, and harms nothing'(rig) {
    const writer = await rig.opened();
    await writer.appendEach(samples(3, 10));
    await writer.close();
    const thrown = new Error('thrown by replay');
    const failing = rig.unopened();
    const outcome = await failing
      .open(() => {
        throw thrown;
      })
      .catch((error: unknown) => error);
    demand(outcome === thrown, 'open must fail with the very error that replay threw');
    const [, { records }] = await rig.restart(failing);
    demandBytes('the next replay', records, samples(3, 10));
  },

  async 'setAside empties the log, leaves the chunks, and is reported until it is discarded'(rig) {
    const [chunk, later] = [sample(100, 'chunk'), sample(10, 'later')];
    const first = await rig.opened();
    await first.appendEach(samples(3, 3000));
    await first.put(chunk);
    await first.close();
    await first.setAside();
    demandEqual('the open after setAside', await first.open(), {
      hasSetAside: true,
      records: [],
      extents: [],
    });
    await first.append(later);
    const [second, before] = await rig.restart(first);
    demandEqual('hasSetAside after a restart', before.hasSetAside, true);
    await second.discardSetAside();
    const [third, after] = await rig.restart(second);
    demandEqual('hasSetAside after discardSetAside', after.hasSetAside, false);
    demandBytes('the records appended since', after.records, [later]);
    demandBytes('the chunk', await third.getAll([chunk]), [chunk]);
  },

  async 'no callback is made before its call has returned, even with nothing to do'(rig) {
    const probe = await rig.opened();
    const absent = sample(10, 0);
    await probe.append();
    await probe.read([]);
    await probe.dropBefore(0);
    await probe.getAll([absent]);
    await probe.getParts([]);
    await probe.keep([]);
    await probe.discardSetAside();
  },

  async 'close waits for calls under way'(rig) {
    const [first, second, chunk] = [sample(3000, 1), sample(3000, 2), sample(100_000, 3)];
    const probe = await rig.opened();
    const extents = await probe.append(first);
    const [read] = await Promise.all([
      probe.read(extents),
      probe.append(second),
      probe.put(chunk),
      probe.getParts([{ hash: hashOf(chunk), offset: 0, length: 1 }]),
      probe.close().then(() => demandEqual('callbacks owed after close', probe.callsUnderWay, 0)),
    ]);
    demandBytes('the read', read, [first]);
    const [next, { records }] = await rig.restart(probe);
    demandBytes('the next replay', records, [first, second]);
    demandBytes('the chunk', await next.getAll([chunk]), [chunk]);
  },
};
