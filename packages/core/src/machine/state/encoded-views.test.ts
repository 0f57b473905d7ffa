import { expect, test } from 'vitest';
import { encodeValue } from '../../wire/values.ts';
import { plainState } from './plain-state.ts';
import { drain, restored } from './test/driver.ts';

const initial = () => ({
  table: { b: 1, 10: Uint8Array.of(1), a: new Date(5), 2: undefined },
  bare: Object.assign(Object.create(null), { x: -0 }),
  list: [0, Uint8Array.of(2), [NaN]],
  map: new Map<unknown, unknown>([
    ['gone', 0],
    [Uint8Array.of(3), { deep: 1n }],
  ]),
  set: new Set(['gone', Uint8Array.of(4)]),
});

function change(state) {
  state.table[10][0] = 9;
  state.table.a.setTime(6);
  state.table[1] = { stored: state.list };
  delete state.table.b;
  state.list.shift();
  state.map.delete('gone');
  state.set.delete('gone');
  return state;
}

test('a part of the state encodes to the same bytes as an ordinary object, changes under way included', () => {
  const held = plainState(initial).initial();
  expect(held.query(encodeValue)).toEqual(encodeValue(initial()));
  expect(held.command((state) => encodeValue(change(state)))).toEqual(encodeValue(change(initial())));
  expect(held.query(encodeValue)).toEqual(encodeValue(change(initial())));
});

test('a hole, a cycle and a part kept from an earlier handler are refused with their path', () => {
  const held = plainState(initial).initial();
  const encodeAfter = (spoil) => () => held.command((state) => (spoil(state), encodeValue(state)));
  expect(encodeAfter((state) => delete state.list[1])).toThrow('value.list: it has a hole at index 1');
  expect(encodeAfter((state) => state.list.push(state))).toThrow('value.list[3]: it contains itself');
  const kept = held.query((state) => state);
  expect(() => encodeValue(kept)).toThrow('kept from an earlier command');
});

test.each([0, 1, 256, 257, 1027])(
  '%i stored bytes take a change to their last, and survive a restore',
  (length) => {
    const bytes = () => Uint8Array.from({ length }, (_, at) => 255 - at);
    const held = plainState(() => ({ bytes: bytes() })).initial();
    const flip = (state) => ((state.bytes[length - 1] ^= 128), state);
    held.command(flip);
    for (const each of [held, restored(plainState(Object), drain(held))]) {
      expect(each.query(encodeValue)).toEqual(encodeValue(flip({ bytes: bytes() })));
      expect(each.query((state) => state.bytes)).toEqual(flip({ bytes: bytes() }).bytes);
    }
  },
);
