import fc from 'fast-check';
import { expect, test } from 'vitest';
import { drain, restored, Taking } from './test/driver.ts';
import { plainState } from './plain-state.ts';

/** Every object that a state leads to, and a text that shows their order, contents and sharing. */
function survey(root) {
  const objects = [root];
  const ids = new Map([[root, 0]]);
  const show = (value) => {
    if (Object.is(value, -0)) return '-0';
    if (typeof value === 'string' && value.length > 99) return `${value[0]}*${value.length}`;
    if (typeof value !== 'object' || value === null) return `${typeof value}:${value}`;
    if (!ids.has(value)) ids.set(value, objects.push(value) - 1);
    return `#${ids.get(value)}`;
  };
  const lines: string[] = [];
  for (const object of objects) {
    let items;
    if (object instanceof Date) items = [object.getTime()];
    else if (object instanceof Map) items = [object.size, ...[...object].flat()];
    else if (object instanceof Set) items = [object.size, ...object];
    else if (Array.isArray(object) || object instanceof Uint8Array) items = [...object];
    else items = Object.entries(object).flat();
    lines.push(`${Object.getPrototypeOf(object).constructor.name} ${items.map(show).join()}`);
  }
  return { objects, text: lines.join('\n') };
}

const range = (length) => Array.from({ length }, (_, index) => index);
const PRIMITIVES = [
  undefined,
  null,
  true,
  false,
  0,
  -0,
  NaN,
  -1.5,
  2 ** 32,
  7n,
  -(2n ** 70n),
  '',
  'é',
  '\ud800',
];

const initial = () => ({
  // A step ends within each of these, so commands meet cells that are written, half written and unwritten.
  before: 'x'.repeat(300_000),
  map: new Map(range(40).map((key) => [key, key % 4 ? key : key % 8 ? { key } : 'm'.repeat(70_000)])),
  list: range(80).map((key) => (key % 20 ? key : 'l'.repeat(100_000))),
  set: new Set(range(40)),
  record: Object.fromEntries(range(40).map((key) => [`k${key}`, key])),
  bytes: new Uint8Array(300),
  date: new Date(5),
});

function valueFor(objects, n) {
  const old = objects[(n >> 4) % objects.length];
  const makers = [
    () => old,
    () => old,
    () => ({ old, n }),
    () => [n, old],
    () => new Map([[old, n]]),
    () => new Set([old, n]),
    () => new Date(n),
    () => Uint8Array.of(n, 1, 2),
  ];
  return makers[n % 16]?.() ?? PRIMITIVES[(n >> 4) % PRIMITIVES.length];
}

function change(objects, [which, how, a, b]) {
  const target = objects[which % 3 ? which % objects.length : 1 + (which % 4)] ?? objects[0];
  const value = valueFor(objects, b);
  const key = a % 3 ? a % 50 : valueFor(objects, a);
  const name = a % 3 ? `k${a % 50}` : String(a % 7);
  const pick = (...ways) => ways[how % ways.length]();
  if (target instanceof Date) return target.setTime(a);
  if (target instanceof Uint8Array) return (target[a % target.length] = b);
  if (Array.isArray(target)) {
    return pick(
      () => target.push(value, a),
      () => target.pop(),
      () => target.shift(),
      () => target.unshift(value, a),
      () => target.splice((a % 90) - 9, b % 5, ...[value, a, b].slice(how % 4)),
      () => target.splice(0, a % 60),
      () => target.reverse(),
      () => target.sort((one, other) => (typeof one).localeCompare(typeof other)),
      () => (target[a % (target.length + 1)] = value),
      () => (target.length = a % (target.length + 1)),
      () => [target.indexOf(value), target.includes(value)],
    );
  }
  if (!(target instanceof Map || target instanceof Set)) {
    return pick(
      () => (target[name] = value),
      () => delete target[name],
      () =>
        Object.keys(target).filter(
          (other) => other.length < 3 || (target !== objects[0] && delete target[other]),
        ),
      () => name in target,
    );
  }
  const add = (member) => (target instanceof Map ? target.set(member, value) : target.add(member));
  return pick(
    () => add(key),
    () => target.delete(key),
    () => [target.delete(key), add(key)],
    () => range(a % 40).map((offset) => add(b + offset)),
    () => range(60).map((member) => target.has(member)),
    () => a % 4 || target.clear(),
    () => {
      const seen: unknown[] = [];
      for (const member of target.keys()) {
        if (seen.push(member) > a % 45) break;
        target.delete(member);
        if (seen.length === b % 40) target.clear();
        if (seen.length % 5 === 0) add(seen.length);
      }
      return seen;
    },
  );
}

const FAILURE = new Error('on purpose');

function run(state, changes) {
  const { objects } = survey(state);
  return survey([changes.map((one) => change(objects, one)), state]).text;
}

function fail(held, changes) {
  const action = (state) => {
    run(state, changes);
    throw FAILURE;
  };
  expect(() => held.command(action)).toThrow(FAILURE);
}

const number = fc.noBias(fc.nat(9999));
const changes = fc.array(fc.tuple(number, number, number, number), { maxLength: 6 });
const turn = fc.record({
  changes,
  failed: changes,
  failsOn: fc.nat(2),
  steps: fc.tuple(fc.nat(2), fc.nat(1)),
});
const rounds = fc.array(fc.array(turn, { minLength: 3, maxLength: 12 }), { minLength: 2, maxLength: 4 });

test('two replicas follow a plain model through throws, snapshots and restores', () => {
  const kind = plainState(initial);
  const textOf = (held) => held.query((state) => survey(state).text);
  const property = fc.property(rounds, (rounds) => {
    const model = initial();
    const replicas = [kind.initial(), kind.initial()];
    for (const turns of rounds) {
      const atSnapshot = structuredClone(model);
      const takings = replicas.map((held) => new Taking(held));
      for (const { changes, failed, failsOn, steps } of turns) {
        const expected = run(model, changes);
        replicas.forEach((held, index) => {
          takings[index].step(steps[index]);
          if (failsOn === index) fail(held, failed);
          expect(held.command((state) => run(state, changes))).toBe(expected);
        });
      }
      const [chunks, others] = takings.map((taking) => taking.finish());
      expect(others.length).toBe(chunks.length);
      chunks.forEach((chunk, index) => expect(Buffer.compare(chunk, others[index])).toBe(0));
      expect(takings[1].snapshot.cost).toBe(takings[0].snapshot.cost);
      replicas[1] = restored(kind, chunks);
      expect(textOf(replicas[1])).toBe(survey(atSnapshot).text);
      for (const { changes } of turns) replicas[1].command((state) => run(state, changes));
      for (const held of replicas) expect(textOf(held)).toBe(survey(model).text);
    }
    expect(Buffer.concat(drain(replicas[0])).equals(Buffer.concat(drain(replicas[1])))).toBe(true);
  });
  fc.assert(property, { seed: 4, numRuns: 40, endOnFailure: true });
});
