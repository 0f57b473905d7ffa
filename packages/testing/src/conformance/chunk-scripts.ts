import { demandBytes, hashOf, sample, samples } from './bytes.ts';
import type { StorageScripts } from './storage-rig.ts';

/** The chunks of checkpoints. */
export const chunkScripts: StorageScripts = {
  async 'chunks that are put at once come back, also after a restart'(rig) {
    const twice = sample(40, 'twice');
    const chunks = [sample(0, 0), sample(8 * 2 ** 20, 1), twice, twice, ...samples(30, 100)];
    const first = await rig.opened();
    await first.putAll(chunks);
    demandBytes('the chunks', await first.getAll(chunks), chunks);
    const [second] = await rig.restart(first);
    demandBytes('the chunks after a restart', await second.getAll(chunks), chunks);
  },

  async 'getChunk gives undefined for a missing chunk'(rig) {
    const probe = await rig.opened();
    await probe.put(sample(40, 'present'));
    demandBytes('the missing chunk', await probe.getAll([sample(40, 'absent')]), [undefined]);
  },

  async 'putChunk replaces a chunk of the same hash'(rig) {
    const chunk = sample(40, 'sound');
    const probe = await rig.opened();
    await probe.put(sample(90, 'damaged'), hashOf(chunk));
    await probe.put(chunk);
    demandBytes('the chunk', await probe.getAll([chunk]), [chunk]);
  },

  async 'getChunkParts gives each part in the order asked for'(rig) {
    const [large, small] = [sample(200_000, 1), sample(50, 2)];
    const wanted: [Uint8Array, number, number][] = [
      [large, 196_000, 4000],
      [small, 0, 50],
      [large, 0, 1],
      [large, 65_000, 4096],
      [large, 65_100, 4096],
      [small, 49, 1],
    ];
    const parts = wanted.map(([chunk, offset, length]) => ({ hash: hashOf(chunk), offset, length }));
    const expected = wanted.map(([chunk, offset, length]) => chunk.subarray(offset, offset + length));
    const first = await rig.opened();
    await first.putAll([large, small]);
    demandBytes('the parts', await first.getParts(parts), expected);
    const [second] = await rig.restart(first);
    demandBytes('the parts after a restart', await second.getParts(parts), expected);
  },

  async 'getChunkParts gives undefined for a part that is missing or cut short, and the others'(rig) {
    const chunk = sample(100, 'present');
    const hash = hashOf(chunk);
    const probe = await rig.opened();
    await probe.put(chunk);
    const parts = await probe.getParts([
      { hash: hashOf(sample(100, 'absent')), offset: 0, length: 10 },
      { hash, offset: 91, length: 10 },
      { hash, offset: 5000, length: 10 },
      { hash, offset: 90, length: 10 },
    ]);
    demandBytes('the parts', parts, [undefined, undefined, undefined, chunk.subarray(90)]);
  },

  async 'keepChunks deletes every other chunk, and no record'(rig) {
    const chunks = samples(6, 100);
    const first = await rig.opened();
    await first.append(sample(10, 'record'));
    await first.putAll(chunks.slice(0, 4));
    const [second] = await rig.restart(first);
    await second.putAll(chunks.slice(4));
    const kept = [chunks[1]!, chunks[5]!];
    await second.keep([...kept, sample(100, 'absent')]);
    const expected = chunks.map((chunk) => (kept.includes(chunk) ? chunk : undefined));
    demandBytes('the chunks', await second.getAll(chunks), expected);
    const [third, { records }] = await rig.restart(second);
    demandBytes('the chunks after a restart', await third.getAll(chunks), expected);
    demandBytes('the records', records, [sample(10, 'record')]);
  },

  async 'keepChunks spares the chunks whose put finishes after the call'(rig) {
    const [before, after] = [samples(2, 100, 'before'), samples(2, 100, 'after')];
    const probe = await rig.opened();
    // One of each pair is there already, so it is also among those to be deleted.
    await probe.putAll([before[0]!, after[0]!]);
    await Promise.all([probe.putAll(before), probe.keep([]), probe.putAll(after)]);
    demandBytes('the chunks', await probe.getAll([...before, ...after]), [...before, ...after]);
  },

  async 'a put finishes with its callback, even if several share one sync'(rig) {
    const chunks = samples(20, 100);
    const probe = await rig.opened();
    let first: Uint8Array | undefined;
    let keeping: Promise<undefined> | undefined;
    const put = (chunk: Uint8Array): Promise<undefined> =>
      probe.put(chunk, hashOf(chunk), () => {
        first ??= chunk;
        keeping ??= probe.keep([]);
      });
    await Promise.all(chunks.map((chunk) => put(chunk).then(() => keeping)));
    const expected = chunks.map((chunk) => (chunk === first ? undefined : chunk));
    demandBytes('the chunks after keepChunks in the first callback', await probe.getAll(chunks), expected);
  },
};
