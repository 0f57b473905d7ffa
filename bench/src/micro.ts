import { randomBytes } from 'node:crypto';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import benny from 'benny';
import { Command } from 'commander';
import { decodeValue, encodeValue } from '@xpaxos/core/internal';
import { settled } from '@xpaxos/core/backup';
import { nativeCrypto, nobleCrypto } from '@xpaxos/crypto';
import { fileStorage } from '@xpaxos/storage-fs';
import { directory } from './options.ts';
import { whole } from './report/wording.ts';
import { runProgram } from './run-program.ts';
import { Sandbox } from './sandbox.ts';

type Case = readonly [name: string, work: () => unknown];

const BACKENDS = Object.entries({ native: nativeCrypto, noble: nobleCrypto });
const SIZES = Object.entries({ '100 B': 100, '1 KiB': 2 ** 10, '64 KiB': 2 ** 16, '1 MiB': 2 ** 20 });

/** About as long as the statements that replicas sign. */
const STATEMENT = 'x'.repeat(200);

const bytes = (size: number): Uint8Array => new Uint8Array(randomBytes(size));

async function measure(title: string, cases: readonly Case[]): Promise<void> {
  await benny.suite(
    title,
    ...cases.map(([name, work]) => benny.add(name, work, { maxTime: 0.5 })),
    benny.cycle(({ name, ops, margin }) =>
      console.log(`  ${name.padEnd(36)}${whole(ops).padStart(12)}/s ±${margin}%`),
    ),
  );
}

function signing(): Case[] {
  return BACKENDS.flatMap(([name, crypto]): Case[] => {
    const signer = crypto.signer(crypto.random(32));
    const signature = signer.sign(STATEMENT);
    return [
      [`sign, ${name}`, () => signer.sign(STATEMENT)],
      [`verify, ${name}`, () => crypto.verify(signer.publicKey, STATEMENT, signature)],
    ];
  });
}

function hashing(): Case[] {
  return BACKENDS.flatMap(([name, crypto]) =>
    SIZES.map(([label, size]): Case => {
      const data = bytes(size);
      return [`${label}, ${name}`, () => crypto.hash(data)];
    }),
  );
}

function coding(): Case[] {
  const order = (id: number): object => ({ id, item: `item ${id}`, price: id / 4, tags: ['new', 'gift'] });
  const values = {
    'a number': 7,
    '1 KiB of bytes': bytes(1024),
    'an object': order(1),
    '1,000 objects': Array.from({ length: 1000 }, (_, id) => order(id)),
  };
  return Object.entries(values).flatMap(([name, value]): Case[] => {
    const encoded = encodeValue(value);
    return [
      [`encode ${name}`, () => encodeValue(value)],
      [`decode ${name}`, () => decodeValue(encoded)],
    ];
  });
}

async function measureAppends(parent: string): Promise<void> {
  const sandbox = new Sandbox(parent);
  const storage = fileStorage(join(sandbox.directory, 'data'));
  await storage.open(() => undefined);
  const append = (record: Uint8Array): Promise<unknown> =>
    settled((done) => storage.append([[record]], done));
  // benny calls a case to learn its kind and does not wait for it, but appends must not overlap.
  let last: Promise<unknown> = Promise.resolve();
  const cases = SIZES.map(([label, size]): Case => {
    const record = bytes(size);
    return [label, () => (last = last.then(() => append(record)))];
  });
  await measure('Synced log appends', cases);
  await storage.close();
  await sandbox.close();
}

await runProgram(
  new Command('bench:micro')
    .description('Measures signing, hashing, the codec and log appends, each alone.')
    .option('--dir <path>', 'where the log is kept while it runs', directory, tmpdir())
    .action(async ({ dir }: { dir: string }) => {
      await measure('Ed25519', signing());
      await measure('SHA-256', hashing());
      await measure('Values', coding());
      await measureAppends(dir);
    }),
);
