import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { allCaughtUp, CLI, fixture, newCluster, runningCluster } from './support.ts';

const failure = (code, pattern) => ({ code, stdout: '', stderr: expect.stringMatching(pattern) });
const prints = (line) => ({ code: 0, stdout: `${line}\n`, stderr: '' });

describe('init', () => {
  async function setUp() {
    const scratch = await newCluster(1);
    const directory = join(scratch.directory, 'new', 'c');
    return { directory, init: (...args) => scratch.node(CLI, 'init', directory, ...args).exited };
  }

  test('writes a public cluster file and private keys', async () => {
    const { directory, init } = await setUp();
    expect(await init('--replicas', '3', '--base-port', '7201')).toMatchObject({ code: 0, stderr: '' });
    const keys = ['admin.key', 'client.key', 'r0.key', 'r1.key', 'r2.key'];
    expect(readdirSync(directory).sort()).toEqual([...keys, 'cluster.json'].sort());

    const text = readFileSync(join(directory, 'cluster.json'), 'utf8');
    const addresses = JSON.parse(text).replicas.map(({ address }) => address);
    expect(addresses).toEqual(['127.0.0.1:7201', '127.0.0.1:7202', '127.0.0.1:7203']);
    for (const path of keys.map((name) => join(directory, name))) {
      expect(statSync(path).mode & 0o777).toBe(0o600);
      expect(text).not.toContain(JSON.parse(readFileSync(path, 'utf8')).secretKey);
    }
  });

  test.each(['r0.key', 'cluster.json'])('leaves a directory that holds %s as it was', async (name) => {
    const { directory, init } = await setUp();
    mkdirSync(directory, { recursive: true });
    writeFileSync(join(directory, name), 'mine');
    expect(await init()).toEqual(failure(2, `${name} already exists.*Choose another directory`));
    expect(readdirSync(directory)).toEqual([name]);
    expect(readFileSync(join(directory, name), 'utf8')).toBe('mine');
  });

  test('makes nothing from bad options', async () => {
    const { directory, init } = await setUp();
    expect(await init('--replicas', '4')).toEqual(failure(2, 'odd number'));
    expect(await init('--replicas', '1e9')).toEqual(failure(2, 'from 1 to 15'));
    expect(await init('--base-port', '65535')).toEqual(failure(2, 'port from 1 to 65535'));
    expect(await init('--hosts', 'a:1,b:1,c')).toEqual(failure(2, 'must be host:port'));
    expect(await init('--hosts', 'a:1', '--replicas', '3')).toEqual(failure(2, 'Make them agree'));
    expect(existsSync(join(directory, '..'))).toBe(false);
  });
});

test('help and the version succeed, and wrong usage exits 2', async () => {
  const scratch = await newCluster(1);
  const xpaxos = (...args) => scratch.node(CLI, ...args).exited;
  expect(await xpaxos('--help')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/serve.*Exit codes/s),
  });
  expect(await xpaxos('--version')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^\d+\.\d+\.\d+/),
  });
  expect(await xpaxos()).toEqual(failure(2, 'Usage: xpaxos'));
  expect(await xpaxos('call', 'add', '1')).toEqual(failure(2, '--cluster'));
  expect(await scratch.xpaxos('client', 'status', '--timeout', 'soon')).toEqual(failure(2, 'such as 500ms'));
});

test('nines prints a table or JSON, and names a bad option', async () => {
  const scratch = await newCluster(1);
  const nines = (...args) =>
    scratch.node(CLI, 'nines', '--benign', '4', '--correct', '3', '--synchrony', '3', ...args).exited;
  expect(await nines('--t', '1', '--json')).toEqual(
    prints('{"consistency":{"cft":3,"xft":5,"bft":7},"availability":{"cft":3,"xft":4,"bft":4}}'),
  );
  expect((await nines()).stdout).toMatch(/^CFT +3 +3 +3\nXFT +3 +5 +4\nBFT +4 +7 +4$/m);
  expect(await nines('--benign', '99.9%')).toEqual(failure(2, 'benign must be a whole number.*0.999'));
});

test('call, query and status on the counter', async () => {
  const { cluster, client } = await runningCluster(3);
  const xpaxos = (...args) => cluster.xpaxos('client', ...args, '--timeout', '30s');
  expect(await xpaxos('call', 'add', '5')).toEqual(prints('5'));
  expect(await xpaxos('call', 'add', '-7')).toEqual(prints('-2'));
  expect(await xpaxos('call', 'add', 'five')).toEqual(failure(1, 'NOT_AN_INTEGER'));
  expect(await xpaxos('call', 'add', '9007199254740993')).toEqual(failure(2, 'too large'));
  expect(await xpaxos('call', 'subtract', '1')).toEqual(failure(1, 'subtract'));
  expect(await xpaxos('call', 'toString')).toEqual(failure(1, 'toString'));
  expect(await xpaxos('call', 'then')).toEqual(failure(1, 'MACHINE_MISMATCH.*then'));
  expect(await xpaxos('query', 'value')).toEqual(prints('-2'));

  await allCaughtUp(client);
  const json = await xpaxos('status', '--json');
  const status = JSON.parse(json.stdout);
  expect(json.code).toBe(0);
  expect(status).toMatchObject({
    view: expect.any(Number),
    faults: [],
    replicas: cluster.ids.map((id) => ({ id, applied: expect.any(Number), head: expect.any(String) })),
  });
  expect(cluster.ids).toContain(status.primary);

  await cluster.kill(['r2']);
  const table = await xpaxos('status');
  expect(table.code).toBe(0);
  expect(table.stdout).toMatch(
    /^The cluster can commit.*^r0 +(primary|follower) +\d+.*^r2 +unreachable +-/ms,
  );
});

test('call --id applies a command once, here to the log', async () => {
  const { cluster } = await runningCluster(1, 'log');
  const xpaxos = (...args) => cluster.xpaxos('client', ...args);
  const first = await xpaxos('call', 'append', 'hello', '--id', 'a');
  const { time } = JSON.parse(first.stdout);
  expect(await xpaxos('call', 'append', 'hello', '--id', 'a')).toEqual(first);
  expect(await xpaxos('call', 'append', 'other', '--id', 'a')).toEqual(failure(1, 'ID_CONFLICT'));
  // As from a shell variable that is not set.
  expect(await xpaxos('call', 'append', 'hello', '--id', '')).toEqual(failure(2, '"id" must be'));
  expect(await xpaxos('query', 'lastIndex', '--id', 'a')).toEqual(failure(2, 'unknown option'));
  expect(await xpaxos('query', 'lastIndex')).toEqual(prints('1'));
  expect(await xpaxos('query', 'record', '1')).toEqual(prints(`{"index":1,"time":${time},"value":"hello"}`));
});

test('a machine from a file takes and gives values that JSON lacks', async () => {
  const { cluster } = await runningCluster(1, fixture('register.js'));
  const value = '{"$map":[[{"$bigint":"18446744073709551616"},{"$set":[{"$bytes":"AQID"}]}]]}';
  expect(await cluster.xpaxos('client', 'call', 'set', value)).toEqual(prints('null'));
  expect(await cluster.xpaxos('client', 'query', 'get')).toEqual(prints(value));
  // The machine's own codes never pass for the library's.
  expect(await cluster.xpaxos('client', 'call', 'refuse', 'why')).toEqual(
    failure(1, 'TIMEOUT.*\nDetails: "why"'),
  );
});

test.each(['SIGTERM', 'SIGINT'])(
  'serve stops cleanly on %s, and starts again where it was',
  async (signal) => {
    const { cluster, client } = await runningCluster(1, fixture('register.js'));
    await client.commands.set('kept');
    const exit = await cluster.replica('r0').kill(signal);
    expect(exit).toEqual({ code: 0, stdout: '', stderr: expect.stringContaining(`stopping on ${signal}`) });
    await cluster.start(['r0'], fixture('register.js'));
    expect(await client.queries.get()).toBe('kept');
  },
);
