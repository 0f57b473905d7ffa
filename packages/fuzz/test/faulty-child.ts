// A fuzzer whose third input misbehaves in the way that the job names.
import { Campaign } from '../src/engine/campaign.ts';

const MIB = 2 ** 20;
const job = JSON.parse(process.argv[2]);

const FAULTS = {
  none() {},
  throws: () => null.field,
  aborts: () => process.abort(),
  slow() {
    const start = process.cpuUsage();
    while (Object.values(process.cpuUsage(start)).reduce((a, b) => a + b) < 1100 * job.slowCpuMs);
  },
  spins() {
    for (;;);
  },
  sleeps: () => new Promise((resolve) => setTimeout(resolve, 1e6)),
  stalls: () => new Promise(() => {}),
  buffer: () => Buffer.allocUnsafeSlow(64 * MIB),
  heap: () => new Array(4 * MIB).fill(0.5),
  // Untouched pages, so the test uses little real memory. Without the cap it would be reported as growth.
  cap: () => Array.from({ length: 8 }, () => Buffer.allocUnsafeSlow(256 * MIB)),
};

const target = {
  corpus: () => ['fine', 'fine', 'bad'],
  mutate: () => 'fine',
  async run(input) {
    if (input === 'bad') await FAULTS[job.target]();
    return { isPastFirstCheck: true, label: input };
  },
};
await new Campaign(target, job).run();
