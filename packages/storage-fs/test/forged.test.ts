import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { expect, test } from 'vitest';
import { bytes, crashedAfter, edited, expectRefused, openLog, restore, scratch, segment } from './support.ts';

const FRAME = 32;

function setField(content, header, field, checksum, value) {
  content.writeUInt32LE(value, header + field);
  content.writeUInt32LE(crc32(content.subarray(header, header + checksum)), header + checksum);
}

async function forged(directory, edit) {
  return edited(await crashedAfter(directory, [[bytes(10)]]), segment(1), edit);
}

test('a frame of an unknown kind is not replayed', async () => {
  const directory = scratch();
  const files = await forged(directory, (content) => setField(content, FRAME, 16, 24, 3));
  await expectRefused(directory, files, 'no known kind');
});

test('a frame of 2 GiB is refused before a read that would abort Node', async () => {
  const directory = scratch();
  const size = 3 * 2 ** 30;
  const files = await forged(directory, (content) => {
    setField(content, 0, 16, 28, size);
    setField(content, FRAME, 12, 24, 2 ** 31);
  });
  restore(directory, files);
  truncateSync(join(directory, segment(1)), size);
  await expect(openLog(directory)).rejects.toMatchObject({ code: 'DATA_CORRUPT' });
});

test('a last segment with no room for its seal is refused', async () => {
  const directory = scratch();
  const written = await crashedAfter(directory, [[bytes(5000)]], { segmentBytes: 8192 });
  const files = edited(written, segment(1), (content) => setField(content, 0, 16, 28, 5080));
  await expectRefused(directory, files, 'no room for a seal');
});
