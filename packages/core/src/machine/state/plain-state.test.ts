import { inspect } from 'node:util';
import { describe, expect, test } from 'vitest';
import { decodeValue, encodeValue } from '../../wire/values.ts';
import { CHUNK_BYTES } from './held-state.ts';
import { plainState } from './plain-state.ts';
import { drain, restored, Taking } from './test/driver.ts';

const hold = (initial) => plainState(initial).initial();
const copyOf = (held) => held.query((state) => decodeValue(encodeValue(state)));
const restore = (chunks) => restored(plainState(Object), chunks);
const failure = (code, text = '') =>
  expect.objectContaining({ code, message: expect.stringContaining(text) });
const range = (length) => Array.from({ length }, (_, index) => index);

const sample = () => ({
  map: new Map([['a', { n: 1 }]]),
  set: new Set([1, 2]),
  list: [3, 1, 2],
  date: new Date(7),
  bytes: Uint8Array.of(1, 2, 3),
  long: new Uint8Array(1001),
  bare: Object.assign(Object.create(null), { x: 1n }),
});

const CHANGES = [
  (state) => state.map.get('a').n++,
  (state) => state.map.clear(),
  (state) => state.set.delete(1),
  (state) => state.list.sort(),
  (state) => (state.list.length = 0),
  (state) => state.date.setTime(8),
  (state) => state.bytes.subarray(1).fill(9),
  (state) => state.long[500]++,
  (state) => state.long[1000]++,
  (state) => delete state.map,
  (state) => (state.bare.y = []),
];

describe('handlers', () => {
  test('see ordinary objects', () => {
    hold(sample).command((state) => {
      expect(state.map instanceof Map && state.set instanceof Set && Array.isArray(state.list)).toBe(true);
      expect(state.map.get('a') === [...state.map.values()][0]).toBe(true);
      expect(state.bytes === state.bytes && ArrayBuffer.isView(state.bytes)).toBe(true);
      expect(JSON.stringify({ ...state, bare: 0 })).toBe(JSON.stringify({ ...sample(), bare: 0 }));
      expect(encodeValue(state)).toEqual(encodeValue(sample()));
      expect([0].concat(state.list, state.list.toSorted())).toEqual([0, 3, 1, 2, 1, 2, 3]);
      expect(inspect(state.map)).toBe(inspect(sample().map));
      expect([state.bare.toString, `${state.map}`]).toEqual([undefined, '[object Map]']);
    });
  });

  test('may change what they stored, until they return', () => {
    const held = hold(() => ({ map: new Map() }));
    const made = { n: 1 };
    held.command((state) => {
      state.map.set(made, made);
      made.n = 2;
      expect(state.map.get(made)).toBe(made);
    });
    made.n = 3;
    expect(held.query(({ map }) => map.get([...map.keys()][0]).n)).toBe(2);
  });

  test('cannot change a constant through the state', () => {
    const constant = sample();
    const held = hold(() => ({}));
    for (const change of CHANGES) {
      const expected = sample();
      change(expected);
      held.command((state) => {
        state.copy = constant;
        change(state.copy);
      });
      expect(encodeValue(copyOf(held).copy)).toEqual(encodeValue(expected));
      expect(encodeValue(constant)).toEqual(encodeValue(sample()));
    }
  });

  test('cannot reach the state through what they kept', () => {
    const held = hold(sample);
    const kept = held.command((state) => ({ ...state, keys: state.set.keys() }));
    kept.bytes.fill(0);
    kept.date.setTime(0);
    for (const use of [() => kept.list.push(1), () => kept.map.get('a'), () => kept.keys.next()]) {
      expect(use).toThrow(failure('MACHINE_FAILED', 'earlier command'));
      expect(() => held.command(use)).toThrow(failure('MACHINE_FAILED', 'earlier command'));
    }
    expect(() => held.command((state) => (state.x = [kept.list]))).toThrow('state.x[0]: it was kept');
    expect(copyOf(held)).toEqual(sample());
  });

  test.each(CHANGES)('undo %s after a throw, and are refused it in a query', (change) => {
    const held = hold(sample);
    const failing = (state) => {
      change(state);
      throw new Error('on purpose');
    };
    expect(() => held.command(failing)).toThrow('on purpose');
    expect(() => held.query(change)).toThrow(failure('MACHINE_FAILED', 'A query tried'));
    expect(held.query((state) => encodeValue(state))).toEqual(encodeValue(sample()));
  });

  test.each([
    ['state.map.get("a").f: it is a function', (state) => (state.map.get('a').f = () => 1)],
    ['state.list[3].u: it is an instance of RegExp', (state) => state.list.push({ u: /x/ })],
    ['state.set<member 2>: it is a symbol', (state) => state.set.add(Symbol())],
    ['state.map<key 1>: it is a promise', (state) => state.map.set(Promise.resolve(), 1)],
    ['state.list[3]: it is a hole', (state) => (state.list[4] = 1)],
    ['state.list[0]: it is a hole', (state) => state.list.shift() && delete state.list[0]],
    ['state.list: it would have a hole', (state) => (state.list.length = 2 ** 31)],
    ['state.x: it has a hole at index 0', (state) => (state.x = new Array(2))],
    ['state.x: its property y', (state) => (state.x = Object.defineProperty({}, 'y', { get: Date.now }))],
    ['state.x: its property y', (state) => (state.x = Object.assign([], { y: 1 }))],
    ['state: its property y', (state) => Object.defineProperty(state, 'y', { get: Date.now })],
    ['state: its property Symbol(s)', (state) => (state[Symbol('s')] = 1)],
    ['state.map: its property y', (state) => (state.map.y = 1)],
    ['state.date: its property y', (state) => (state.date.y = 1)],
    ['state.bare: it cannot be frozen', (state) => Object.freeze(state.bare)],
    ['state: its prototype', (state) => Object.setPrototypeOf(state, null)],
  ])('are refused with %s', (message, change) => {
    const held = hold(sample);
    const action = (state) => {
      state.bytes[0]++;
      state.fine = { n: 1 };
      change(state);
    };
    expect(() => held.command(action)).toThrow(failure('UNSUPPORTED_VALUE', message));
    expect(copyOf(held)).toEqual(sample());
  });
});

test('an initial state is refused if it is primitive or unsupported, and is otherwise copied', () => {
  expect(() => hold(() => 0)).toThrow(failure('UNSUPPORTED_VALUE', 'The initial state is a number'));
  expect(() => hold(() => ({ a: [new WeakMap()] }))).toThrow(failure('UNSUPPORTED_VALUE', 'state.a[0]'));
  const constant = { n: 0 };
  hold(() => constant).command((state) => state.n++);
  expect(constant.n).toBe(0);
});

describe('snapshots', () => {
  test('keep shared objects shared, and views of one buffer apart, as the live state does', () => {
    const live = hold(() => ({ one: new Map(), two: new Map(), whole: new Uint8Array(4) }));
    live.command((state) => {
      const account = { n: 0, state };
      state.one.set('a', account);
      state.two.set('b', account);
      Object.assign(state, { same: state.whole, part: state.whole.subarray(1) });
    });
    for (const held of [live, restore(drain(live))]) {
      held.command((state) => [state.one.get('a').n++, state.whole.fill(5)]);
      const seen = held.query((s) => [s.two.get('b').n, s.two.get('b').state === s, s.same[0], s.part[0]]);
      expect(seen).toEqual([1, true, 5, 0]);
    }
  });

  test('give back awkward values exactly', () => {
    const values = () => [
      ['\ufeffa', 'a\udc00', `a${'😀'.repeat(20_000)}`, '€'.repeat(2 ** 14), 'é'.repeat(32)],
      [2n ** 63n, -(2n ** 63n), -(7n ** 30_000n), 2 ** 32 - 1, -0, -Infinity, new Date(NaN)],
      [new Uint8Array(), Uint8Array.from(range(40_000), (n) => n % 251), JSON.parse('{"__proto__":1,"2":2}')],
      range(5000).map((n) => ({ [`name${n}`]: n, ['n'.repeat(65)]: 0 })),
    ];
    const encoded = restore(drain(hold(values))).query((state) => encodeValue(state));
    expect(Buffer.compare(encoded, encodeValue(values()))).toBe(0);
  });

  test('keep their format', () => {
    const [chunk] = drain(hold(() => ({ a: [1, 'b', { a: null }] })));
    expect(Buffer.from(chunk).toString('hex')).toBe('0101021311016100030e01110162010214000a');
  });

  test('take any depth', () => {
    const held = hold(() => ({ head: null }));
    held.command((state) => range(100_000).forEach((n) => (state.head = { n, next: state.head })));
    const length = restore(drain(held)).query((state) => {
      let count = 0;
      for (let node = state.head; node; node = node.next) count++;
      return count;
    });
    expect(length).toBe(100_000);
  });

  test.each([
    [
      'a Map',
      () => ({ big: new Map(range(100_000).map((n) => [n, n])) }),
      (big, n) => big.delete(99_999 - n),
    ],
    ['an array', () => ({ big: range(200_000) }), (big, n) => (n % 2 ? big.shift() : big.pop())],
    ['bytes', () => ({ big: new Uint8Array(5 * CHUNK_BYTES) }), (big, n) => (big[big.length - n] = 1)],
  ])('slice %s that changes meanwhile', (_name, initial, change) => {
    const held = hold(initial);
    const taking = new Taking(held);
    for (let n = 0; !taking.isDone;) {
      const before = taking.snapshot.cost;
      taking.step();
      expect(taking.snapshot.cost - before).toBeLessThan(CHUNK_BYTES / 3);
      if (n < 90_000) held.command(({ big }) => range(9000).forEach(() => change(big, n++)));
    }
    expect(Math.max(...taking.chunks.map((chunk) => chunk.length))).toBeLessThanOrEqual(CHUNK_BYTES);
    expect(Buffer.compare(Buffer.concat(taking.chunks), Buffer.concat(drain(hold(initial))))).toBe(0);
  });

  test('are not disturbed by one that was cancelled', () => {
    const initial = () => range(20_000).map((n) => ({ n }));
    const held = hold(initial);
    const taking = new Taking(held);
    taking.step(2);
    taking.snapshot.cancel();
    expect(Buffer.compare(Buffer.concat(drain(held)), Buffer.concat(drain(hold(initial))))).toBe(0);
  });

  test('are refused if newer, cut short or too long', () => {
    const [chunk] = drain(hold(sample));
    expect(() => restore([chunk.with(0, 2)])).toThrow(failure('UNSUPPORTED_VERSION', 'Upgrade'));
    expect(() => restore([chunk, Uint8Array.of(0)])).toThrow(failure('DATA_CORRUPT'));
    for (const length of range(chunk.length)) {
      expect(() => restore([chunk.subarray(0, length)])).toThrow(failure('DATA_CORRUPT'));
    }
  });
});
