import { demandBytes, hashOf, sample, samples } from './bytes.ts';
import { checksOf, demandEqual, type Check } from './check.ts';
import { StorageRig, type StorageScripts, type StorageSubject } from './storage-rig.ts';

export interface DamageSubject extends StorageSubject {
  /** Changes or deletes, behind the adapter's back, the one record or chunk that consists of these bytes. */
  damage(content: Uint8Array): void | Promise<void>;
}

const scripts: StorageScripts<DamageSubject> = {
  async 'open fails with DATA_CORRUPT on a damaged record, and works again after setAside'(rig, subject) {
    const [records, chunk] = [samples(3, 3000), sample(100, 'chunk')];
    const writer = await rig.opened();
    await writer.appendEach(records);
    await writer.put(chunk);
    await writer.close();
    await subject.damage(records[1]!);
    const probe = rig.unopened();
    // Twice, since an open that failed must not have cut the log short.
    for (const attempt of [rig.unopened(), probe]) {
      await attempt.failToOpen('DATA_CORRUPT');
      await attempt.close();
    }
    await probe.setAside();
    demandEqual('the open after setAside', await probe.open(), {
      hasSetAside: true,
      records: [],
      extents: [],
    });
    demandBytes('the chunk', await probe.getAll([chunk]), [chunk]);
  },

  async 'read gives undefined for a damaged record, and the others all the same'(rig, subject) {
    const records = samples(3, 3000);
    const probe = await rig.opened();
    const extents = await probe.appendEach(records);
    await subject.damage(records[1]!);
    demandBytes('the records read', await probe.read(extents), [records[0], undefined, records[2]]);
  },

  async 'a damaged chunk fails no call, and a put mends it'(rig, subject) {
    const [damaged, sound] = [sample(3000, 'damaged'), sample(3000, 'sound')];
    const first = await rig.opened();
    await first.putAll([damaged, sound]);
    await subject.damage(damaged);
    const [probe] = await rig.restart(first);
    // The caller checks hashes, so whatever comes back for the damaged one will do.
    const [, chunk] = await probe.getAll([damaged, sound]);
    const whole = [damaged, sound].map((each) => ({ hash: hashOf(each), offset: 0, length: each.length }));
    const [, part] = await probe.getParts(whole);
    demandBytes('the sound chunk and its part', [chunk, part], [sound, sound]);
    await probe.put(damaged);
    demandBytes('the mended chunk', await probe.getAll([damaged]), [damaged]);
  },
};

/** What `Storage` must do with damaged data. */
export const damageChecks: readonly Check<DamageSubject>[] = checksOf(
  (subject: DamageSubject, referee) => new StorageRig(subject, referee),
  scripts,
);
