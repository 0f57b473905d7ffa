import { nativeCrypto as crypto } from '@xpaxos/crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { XPaxosError } from '../errors.ts';
import { DEFAULT_SETTINGS } from './cluster.ts';
import { parseCluster, parseKey } from './parse.ts';
import { Roster } from './roster.ts';

const SECRET = crypto.hash('secret');
const keyOf = (id) => crypto.signer(crypto.hash(id)).publicKey;
const replica = (n) => ({ id: `r${n}`, address: `host-${n}:7101`, publicKey: keyOf(`r${n}`) });
const replicas = (count) => Array.from({ length: count }, (_, n) => replica(n));
const FILE = {
  version: 1,
  id: 'ab'.repeat(16),
  replicas: replicas(3),
  clients: [{ id: 'app', publicKey: keyOf('app') }],
};
const withReplica = (change) => ({ ...FILE, replicas: [...replicas(2), { ...replica(2), ...change }] });
const withClient = (change) => ({ ...FILE, clients: [{ ...FILE.clients[0], ...change }] });

function refusal(parse) {
  try {
    parse();
  } catch (error) {
    expect(error).toBeInstanceOf(XPaxosError);
    expect(error.code).toBe('BAD_CONFIG');
    expect(error.cause).toBeUndefined();
    return error.message;
  }
  expect.unreachable('it was accepted');
}

describe('a cluster file', () => {
  const clean = parseCluster(FILE, crypto);
  const text = JSON.stringify(FILE, null, 2);

  test('gets its defaults', () => {
    expect(clean).toEqual({
      ...FILE,
      ...DEFAULT_SETTINGS,
      clients: [{ ...FILE.clients[0], role: 'client' }],
    });
    expect(parseCluster({ ...FILE, clients: undefined, deltaMs: 40 }, crypto)).toMatchObject({
      clients: [],
      deltaMs: 40,
    });
  });

  test.each([
    ['as text', text],
    ['with a byte order mark and CRLF', `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['with upper-case hex and hosts', text.replace(/[0-9a-f]{32,}|host/g, (part) => part.toUpperCase())],
    ['with numbers in quotes', { ...FILE, version: '1', deltaMs: '250' }],
    ['with a newline after a pasted key', withReplica({ publicKey: `${keyOf('r2')}\n` })],
    ['once parsed', clean],
  ])('reads the same %s', (_, input) => {
    expect(parseCluster(input, crypto)).toEqual(clean);
  });

  test.each(['[::1]:80', '10.0.0.1:65535', 'db_1.example.:1'])('may have the address %s', (address) => {
    expect(parseCluster(withReplica({ address }), crypto).replicas[2].address).toBe(address);
  });

  test.each([
    'host',
    ':1',
    'h:0',
    'h:65536',
    '::1:7101',
    '[:::]:1',
    'ws://h:1',
    'h:1/x',
    'u@h:1',
    'h:1\n',
    7101,
  ])('may not have the address %j', (address) => {
    expect(refusal(() => parseCluster(withReplica({ address }), crypto))).toContain(
      '"replicas[2].address" must be host:port',
    );
  });

  test.each(['', 'a b', '../x', '-x', 'r1\n', 'é', 'x'.repeat(41), 2])('may not have the id %j', (id) => {
    expect(refusal(() => parseCluster(withReplica({ id }), crypto))).toContain(
      '"replicas[2].id" must be 1 to 40',
    );
  });

  test.each([
    [withReplica({ id: 'r0' }), '"replicas[2].id" is the same as "replicas[0].id". Give each its own'],
    [withClient({ id: 'r1' }), '"clients[0].id" is the same as "replicas[1].id"'],
    [withReplica({ publicKey: keyOf('r1').toUpperCase() }), 'is the same as "replicas[1].publicKey"'],
    [withClient({ publicKey: keyOf('r0') }), 'is the same as "replicas[0].publicKey"'],
    [withReplica({ address: 'HOST-0:7101' }), 'is the same as "replicas[0].address"'],
    [
      { ...FILE, replicas: replicas(4) },
      '"replicas" lists 4, but tolerating t faults takes 2t+1. List an odd',
    ],
    [{ ...FILE, replicas: [] }, '"replicas" lists 0'],
    [{ ...FILE, replicas: replicas(17) }, '"replicas" must be a list of at most 15'],
    [
      { ...FILE, replicas: ['a:1'] },
      '"replicas[0]" must be an object with the fields id, address, publicKey',
    ],
    [withReplica({ publicKey: '01'.padEnd(64, '0') }), '"replicas[2].publicKey" is not a sound Ed25519'],
    [withClient({ publicKey: '0'.repeat(64) }), '"clients[0].publicKey" is not a sound Ed25519'],
    [withReplica({ publicKey: 'abc' }), '"replicas[2].publicKey" must be 64 hex digits'],
    [withClient({ role: 'root' }), '"clients[0].role" must be "client", "admin" or "read-only"'],
    [
      { ...FILE, deltaMS: 100 },
      '"deltaMS" is not a known field. Correct or remove it; the fields are version',
    ],
    [withReplica({ port: 1 }), '"replicas[2].port" is not a known field'],
    [{ version: 1, id: FILE.id }, '"replicas" is missing'],
    [
      { ...FILE, version: 2, epoch: 1 },
      'it has "version" 2, and this release reads version 1. Upgrade xpaxos',
    ],
    [{ ...FILE, version: 'one' }, '"version" must be the number 1'],
    [{ ...FILE, deltaMs: 0.25 }, '"deltaMs" must be a whole number from 10 to 60000. Leave it out for 250'],
    [{ ...FILE, skewMs: '5s' }, '"skewMs" must be a whole number'],
    [{ ...FILE, windowBytes: 5 * 2 ** 20 }, 'Raise it to 5259264, or lower "maxOperationBytes"'],
    [{ version: 1, secretKey: SECRET }, 'this is a key file'],
    ['{\n  "version": 1,\n}', 'it is not valid JSON at line 3, column 1'],
    [Buffer.from(`\uFEFF${text}`, 'utf16le').toString(), 'probably UTF-16'],
    [{ ...FILE, deltaMs: '' }, '"deltaMs" must be a whole number'],
    [{ ...FILE, allowPlaintext: 'false' }, '"allowPlaintext" must be true or false'],
    [withReplica({ certificate: 'r2.pem' }), '"replicas[2].certificate" must be 64 hex digits'],
    [' \n', 'it is empty'],
    ['[]', 'it must be a JSON object'],
    [null, 'it must be a JSON object'],
  ])('is refused, case %#', (input, expected) => {
    const message = refusal(() => parseCluster(input, crypto, 'c/cluster.json'));
    expect(message).toMatch(/^c\/cluster\.json: /);
    expect(message).toContain(expected);
  });

  test('keeps its fingerprint under other addresses and certificates, but not under another role', () => {
    const fingerprint = (file) => new Roster(parseCluster(file, crypto), crypto).fingerprint;
    const moved = { ...withReplica({ address: 'new:1', certificate: 'c'.repeat(64) }), allowPlaintext: true };
    expect(fingerprint(moved)).toBe(fingerprint(FILE));
    expect(fingerprint(withClient({ role: 'read-only' }))).not.toBe(fingerprint(FILE));
  });

  test('is refused in words whatever a field holds', () => {
    const field = fc.constantFrom('version', 'id', 'replicas');
    const junk = fc.jsonValue().filter((value) => Number(value) !== 1);
    fc.assert(
      fc.property(field, junk, (name, value) => {
        expect(refusal(() => parseCluster({ ...FILE, [name]: value }, crypto))).not.toContain('is not valid');
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});

describe('a key file', () => {
  const text = JSON.stringify({ version: 1, secretKey: SECRET }, null, 2);

  test('reads the same with a byte order mark, CRLF and upper-case hex', () => {
    const untidy = `\uFEFF${text.replace(SECRET, SECRET.toUpperCase()).replaceAll('\n', '\r\n')}`;
    expect(parseKey(untidy)).toEqual({ version: 1, secretKey: SECRET });
  });

  test.each([
    [FILE, 'this is a cluster file'],
    [{ version: 3, secretKey: SECRET }, 'Upgrade xpaxos'],
    [{ version: 1, secretKey: SECRET.slice(1) }, '"secretKey" must be 64 hex digits'],
    [{ version: 1 }, '"secretKey" is missing'],
  ])('is refused, case %#', (input, expected) => {
    expect(refusal(() => parseKey(input))).toContain(expected);
  });

  test('never shows its secret, however it is damaged', () => {
    const damaged = [
      SECRET,
      `"${SECRET}"`,
      { version: SECRET },
      { version: 1, secretKey: SECRET, [SECRET]: 1 },
    ];
    for (let at = 1; at < text.length; at++)
      damaged.push(text.slice(0, at), `${text.slice(0, at)}"${text.slice(at)}`);
    for (const input of damaged) {
      expect(refusal(() => parseKey(input))).not.toMatch(/[0-9a-f]{6}/);
      expect(refusal(() => parseCluster(input, crypto))).not.toMatch(/[0-9a-f]{6}/);
    }
  });
});
