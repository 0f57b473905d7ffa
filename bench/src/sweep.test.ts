import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { concurrenciesOf, sweep } from './sweep.ts';

const SERVER = `fs.writeFileSync(process.argv[1], String(process.pid));
  console.error('ready'); setInterval(() => {}, 1000)`;

function setUp(changes) {
  const dir = mkdtempSync(join(tmpdir(), 'sweep-test-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const pids = [];
  const system = (name, lose = 0) => ({
    name,
    concurrencies: [1, 2],
    async start(sandbox) {
      const file = join(sandbox.directory, 'pid');
      await sandbox.serve('server', process.execPath, ['-e', SERVER, file], 'ready');
      pids.push(Number(readFileSync(file, 'utf8')));
      let count = 0;
      return {
        write: async () => ++count,
        applied: async () => ({ operations: count - lose }),
        close: async () => undefined,
      };
    },
  });
  const run = async (...systems) => {
    const order = [];
    for await (const sample of sweep(systems, {
      clients: 1,
      size: 16,
      seconds: 0.02,
      repeats: 1,
      dir,
      ...changes,
    })) {
      order.push(`${sample.repeat} ${sample.system} ${sample.concurrency}`);
    }
    return order;
  };
  const expectNothingLeft = () => {
    expect(readdirSync(dir)).toEqual([]);
    for (const pid of pids) expect(() => process.kill(pid, 0)).toThrow('ESRCH');
  };
  return { system, run, pids, expectNothingLeft };
}

test('systems take turns on clusters that last until the end', async () => {
  const { system, run, pids, expectNothingLeft } = setUp({ repeats: 2 });
  const order = await run(system('a'), system('b'));
  expect(order).toEqual(['1 a 1', '1 a 2', '1 b 1', '1 b 2', '2 b 1', '2 b 2', '2 a 1', '2 a 2']);
  expect(pids).toHaveLength(2);
  expectNothingLeft();
});

test('a cluster is stopped while another has its turn', async () => {
  const { system, run, pids } = setUp({ repeats: 2, concurrency: [1] });
  const states = new Set();
  const watching = {
    ...system('b'),
    async start(sandbox) {
      const target = await system('b').start(sandbox);
      const look = () => pids.map((pid) => readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') T ')).join();
      return { ...target, applied: () => (states.add(look()), target.applied()) };
    },
  };
  await run(system('a'), watching);
  expect([...states]).toEqual(['true,false']);
});

test('a cluster that has used its share of the disk is replaced', async () => {
  const { system, run, pids } = setUp({ size: 2 ** 22, seconds: 30, repeats: 2 });
  expect(await run(system('a'))).toEqual(['1 a 1', '1 a 2', '2 a 1', '2 a 2']);
  expect(pids).toHaveLength(2);
});

test("a failure shows the servers' output and leaves nothing behind", async () => {
  const { system, run, expectNothingLeft } = setUp();
  await expect(run(system('a', 1))).rejects.toThrow(/^a failed\..*were applied\.\n--- server\nready$/);
  expectNothingLeft();
});

test('large writes lower the default concurrencies, but not the chosen ones', () => {
  const system = { concurrencies: [1, 16, 512, 4096] };
  expect(concurrenciesOf(system, { clients: 1, size: 1024 })).toEqual([1, 16, 512, 4096]);
  expect(concurrenciesOf(system, { clients: 1, size: 2 ** 20 })).toEqual([1, 16, 32]);
  expect(concurrenciesOf(system, { clients: 1, size: 2 ** 20, concurrency: [99] })).toEqual([99]);
});
