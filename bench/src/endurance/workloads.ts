import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import type { Appended, Client } from 'xpaxos';
import type { Deployment } from '../deployment.ts';

const MACHINES = new URL('../../../packages/examples/src/recent-values.js', import.meta.url);
/** Calls must outlast any pause that is to be measured. */
export const PATIENT = { timeoutMs: 120_000 };

export const MIB = 2 ** 20;
export const VALUE_BYTES = 1024;
export const VALUES_PER_MIB = MIB / VALUE_BYTES;

export interface Workload {
  /** Gives what `serve` takes as `--machine` for this replica. */
  machine(deployment: Deployment, id: string): string;
  /** Resolves with the write's position among all writes, from 1. */
  write(client: Client): Promise<unknown>;
  count(client: Client): Promise<unknown>;
}

export interface StateOptions {
  readonly state: 'plain' | 'streamed';
  readonly mib: number;
}

export const counting: Workload = {
  machine: () => 'counter',
  write: (client) => client.commands.add!(1, PATIENT),
  count: (client) => client.queries.value!(undefined, PATIENT),
};

/** Each call has the next number as its id, and so gets that number as its result. */
export function countingOnce(): Workload {
  let id = 0;
  return { ...counting, write: (client) => client.commands.add!(1, { ...PATIENT, id: ++id }) };
}

/** Each holds its own number. Equal values would give equal chunks, which are stored and sent only once. */
function numberedValues(): () => Buffer {
  const pattern = randomBytes(VALUE_BYTES);
  let serial = 0;
  return () => {
    const value = Buffer.from(pattern);
    value.writeDoubleLE(++serial);
    return value;
  };
}

export function appending(): Workload {
  const nextValue = numberedValues();
  return {
    machine: () => 'log',
    write: async (client) => ((await client.commands.append!(nextValue(), PATIENT)) as Appended).index,
    count: (client) => client.queries.lastIndex!(undefined, PATIENT),
  };
}

/** Writes of 1 KiB that fill a state of `mib`, and then replace its oldest values. */
export function storingValues({ state, mib }: StateOptions): Workload {
  const nextValue = numberedValues();
  return {
    machine(deployment, id) {
      const make = state === 'plain' ? 'recentValuesInMemory' : 'recentValuesOnDisk';
      const args = JSON.stringify([mib * VALUES_PER_MIB, deployment.path(`${id}-state`)]);
      const file = deployment.path(`${id}.mjs`);
      const source = `import { ${make} } from ${JSON.stringify(MACHINES)};\nexport default ${make}(...${args});\n`;
      writeFileSync(file, source);
      return file;
    },
    write: (client) => client.commands.write!(nextValue(), PATIENT),
    count: (client) => client.queries.count!(undefined, PATIENT),
  };
}
