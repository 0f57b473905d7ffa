import { connect, XPaxosError, type Client, type ClusterFile, type KeyFile } from 'xpaxos';
import { counter } from '../../counter.ts';
import { onAdd, showCalls, showCount, showProblem, showReceipt, showView } from './display.ts';

async function fetchJson<Content>(url: string): Promise<Content> {
  return (await (await fetch(url)).json()) as Content;
}

const calls = { waiting: 0, confirmed: 0 };

async function add(client: Client<typeof counter>, amount: number): Promise<void> {
  calls.waiting++;
  showCalls(calls);
  try {
    // If the primary dies now, the client sends this to the next one, and it still counts once.
    await client.commands.add(amount);
    calls.confirmed++;
    showProblem('');
  } catch (error) {
    if (!(error instanceof XPaxosError)) throw error;
    const outcome = error.outcome === 'unknown' ? 'may or may not have counted' : 'did not count';
    showProblem(`Adding ${amount} ${outcome}. ${error.message}`);
  } finally {
    calls.waiting--;
    showCalls(calls);
  }
}

try {
  const [cluster, key] = await Promise.all([
    fetchJson<ClusterFile>('cluster.json'),
    fetchJson<KeyFile>('client.key'),
  ]);
  const client = await connect({ cluster, key, machine: counter });
  client.on('view', (view) => showView(view, cluster.replicas));
  client.on('receipt', showReceipt);
  onAdd((amount) => void add(client, amount));
  for await (const value of client.watch('value', undefined)) showCount(value);
} catch (error) {
  showProblem(`${String(error)} Reload the page to try again.`);
}
