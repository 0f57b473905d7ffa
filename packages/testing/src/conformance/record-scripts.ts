import type { Extent } from '@xpaxos/core';
import { demandBytes, sample, samples } from './bytes.ts';
import { demand, demandEqual } from './check.ts';
import type { StorageScripts } from './storage-rig.ts';

/** Appending, reading and dropping records. */
export const recordScripts: StorageScripts = {
  async 'open replays every record in order, with the extent that append gave'(rig) {
    const records: Uint8Array[] = [];
    const extents: Extent[] = [];
    let probe = await rig.opened();
    for (const run of ['a', 'b', 'c']) {
      for (const batch of [samples(1, 1, run), samples(12, 300, run), samples(2, 5000, run)]) {
        extents.push(...(await probe.append(...batch)));
        records.push(...batch);
      }
      const [next, replayed] = await rig.restart(probe);
      demandBytes('the replayed records', replayed.records, records);
      demandEqual('the replayed extents', replayed.extents, extents);
      probe = next;
    }
  },

  async 'replay may keep its records'(rig) {
    const records = samples(40, 30_000);
    const writer = await rig.opened();
    await writer.append(...records.slice(0, 35));
    await writer.appendEach(records.slice(35));
    await writer.close();
    const kept: Uint8Array[] = [];
    const probe = rig.unopened();
    const { extents } = await probe.open((record) => kept.push(record));
    await probe.read(extents.slice(1, 3));
    await probe.close();
    demandBytes('the kept records', kept, records);
  },

  async 'the parts of a record are stored end to end'(rig) {
    const inParts = [
      [sample(3, 0), sample(0, 0), sample(5000, 1)],
      samples(2000, 9),
      [sample(6 * 2 ** 20, 2), sample(1, 3)],
    ];
    const whole = inParts.map((parts) => Buffer.concat(parts));
    const probe = await rig.opened();
    demandBytes('the records read', await probe.read(await probe.appendParts(inParts)), whole);
    const [, { records }] = await rig.restart(probe);
    demandBytes('the replayed records', records, whole);
  },

  async 'offsets rise from record to record, across restarts and drops'(rig) {
    const first = await rig.opened();
    const extents = [
      ...(await first.append(...samples(3, 1))),
      ...(await first.appendEach(samples(3, 3000))),
    ];
    await first.dropBefore(extents.at(-1)!.offset);
    extents.push(...(await first.append(sample(10, 0))));
    const [second] = await rig.restart(first);
    extents.push(...(await second.append(sample(10, 1))));
    const offsets = extents.map(({ offset }) => offset);
    const rise = offsets.slice(1).every((offset, index) => offset > offsets[index]!);
    demand(rise, `the offsets are ${offsets.join(', ')}`);
  },

  async 'read gives the records in the order asked for'(rig) {
    const records = samples(6, 1500);
    const first = await rig.opened();
    const extents = [
      ...(await first.append(...records.slice(0, 3))),
      ...(await first.appendEach(records.slice(3))),
    ];
    const order = [5, 0, 3, 1, 1];
    const wanted = order.map((index) => extents[index]!);
    const expected = order.map((index) => records[index]);
    demandBytes('the records read', await first.read(wanted), expected);
    const [second] = await rig.restart(first);
    demandBytes('the records read after a restart', await second.read(wanted), expected);
  },

  async 'dropBefore lets go only of the oldest appends that lie wholly before the offset'(rig) {
    const perAppend = 2;
    const records = samples(6 * perAppend, 1500);
    const first = await rig.opened();
    const extents: Extent[] = [];
    for (let at = 0; at < records.length; at += perAppend) {
      extents.push(...(await first.append(...records.slice(at, at + perAppend))));
    }
    // The offset is inside an append, so the record before it stays too.
    const needed = 3 * perAppend;
    await first.dropBefore(extents[needed + 1]!.offset);
    demandBytes('the records that must stay', await first.read(extents.slice(needed)), records.slice(needed));
    const [, replayed] = await rig.restart(first);
    const start = records.length - replayed.records.length;
    demand(start <= needed && start % perAppend === 0, `the replay starts at record ${start}`);
    demandBytes('the replayed records', replayed.records, records.slice(start));
    demandEqual('the replayed extents', replayed.extents, extents.slice(start));
  },

  async 'a read under way outlasts dropBefore'(rig) {
    const records = samples(6, 3000);
    const probe = await rig.opened();
    const extents = await probe.appendEach(records);
    const [read] = await Promise.all([probe.read(extents), probe.dropBefore(extents.at(-1)!.offset)]);
    demandBytes('the records read', read, records);
  },
};
