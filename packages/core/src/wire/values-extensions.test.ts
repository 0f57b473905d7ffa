// A file of its own, since an extension cannot be taken back.
import { addExtension } from 'msgpackr';
import { expect, test } from 'vitest';
import { decodeValue, encodeValue } from './values.ts';

test("an application's msgpackr extension for its own kind of bytes changes no value", () => {
  class Id extends Uint8Array {}
  addExtension({ Class: Id, type: 11, pack: () => Buffer.of(9), unpack: () => new Id(1) });
  expect(decodeValue(encodeValue([Id.of(1, 2, 3).subarray(1)]))).toStrictEqual([Uint8Array.of(2, 3)]);
});
