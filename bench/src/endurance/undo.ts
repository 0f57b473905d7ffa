import { randomInt } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import type { Client, XPaxosError } from 'xpaxos';
import { Deployment, REPLICAS } from '../deployment.ts';
import { Sandbox } from '../sandbox.ts';
import { figure, printRow, spread } from './format.ts';
import type { RigOptions } from './rig.ts';
import { PATIENT } from './workloads.ts';

const MACHINE = fileURLToPath(new URL('../systems/accounts.js', import.meta.url));
const ACCOUNTS_PER_CALL = 5000;
const CALLS_PER_ROUND = 100_000;
const FEW_ACCOUNTS = 10;
const OPENING_BALANCE = 100;

export interface UndoOptions extends RigOptions {
  readonly accounts: readonly number[];
  readonly repeats: number;
}

async function overdraw(client: Client, accounts: number): Promise<void> {
  const from = randomInt(accounts);
  const transfer = { from, to: (from + 1) % accounts, amount: OPENING_BALANCE + 1 };
  const code = await client.commands.transfer!(transfer, PATIENT).catch(
    (error: unknown) => (error as XPaxosError).code,
  );
  if (code !== 'INSUFFICIENT_FUNDS') throw new Error(`An overdraft gave ${String(code)}.`);
}

/** An account that kept a credit could afford its next overdraft, which would end the run. */
async function perSecond(client: Client, accounts: number, concurrency: number): Promise<number> {
  const start = performance.now();
  let left = CALLS_PER_ROUND;
  const keepCalling = async (): Promise<void> => {
    while (left-- > 0) await overdraw(client, accounts);
  };
  await Promise.all(Array.from({ length: concurrency }, keepCalling));
  return (CALLS_PER_ROUND * 1000) / (performance.now() - start);
}

/** Each size has a cluster of its own, and they take turns, so that drift reaches them alike. */
async function measure({ accounts: sizes, dir, concurrency, repeats }: UndoOptions): Promise<void> {
  const closers: (() => Promise<void>)[] = [];
  const rows: { client: Client; accounts: number; inUse: number; rates: number[] }[] = [];
  try {
    for (const accounts of sizes) {
      const sandbox = new Sandbox(dir);
      closers.push(() => sandbox.close());
      const deployment = await Deployment.create(sandbox);
      await Promise.all(REPLICAS.map((id) => deployment.serve(id, MACHINE)));
      const client = await deployment.connect();
      closers.push(() => client.close());
      for (let left = accounts; left > 0; left -= ACCOUNTS_PER_CALL) {
        await client.commands.open!(Math.min(left, ACCOUNTS_PER_CALL), PATIENT);
      }
      // Spread over a large state, the lookups miss the processor's caches whether or not anything is undone.
      for (const inUse of new Set([Math.min(FEW_ACCOUNTS, accounts), accounts])) {
        rows.push({ client, accounts, inUse, rates: [] });
      }
    }
    for (let round = 0; round <= repeats; round++) {
      for (const { client, inUse, rates } of rows) rates.push(await perSecond(client, inUse, concurrency));
    }
    // The first round warms up.
    for (const { accounts, inUse, rates } of rows) printRow(accounts, inUse, spread(rates.slice(1)));
  } finally {
    for (const close of closers.reverse()) await close();
  }
}

export async function undo(options: UndoOptions): Promise<void> {
  console.log(
    `Transfers between random accounts that credit, throw and are undone; ${figure(CALLS_PER_ROUND)} a round.`,
  );
  printRow('accounts', 'in use', 'transfers/s');
  await measure(options);
}
