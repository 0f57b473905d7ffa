import { spawn } from 'node:child_process';
import type { ClientOptions } from './client-commands.ts';
import { firstSignal } from './signals.ts';

const STOP_SIGNALS = ['SIGTERM', 'SIGINT', 'SIGHUP'] as const;

interface PageOptions {
  readonly port?: number;
}

export async function dashboard({
  cluster,
  key,
  port = 0,
  json,
}: ClientOptions & PageOptions): Promise<void> {
  const signalled = firstSignal(STOP_SIGNALS);
  // Loaded late, so that no other command pays for it.
  const { openDashboard } = await import('../dashboard/server.ts');
  await using page = await openDashboard({ cluster, key }, port);
  console.log(
    json ? JSON.stringify({ url: page.url }) : `Open ${page.url} to watch the cluster. Ctrl-C ends it.`,
  );
  await signalled;
}

/** The address is printed too, so it does not matter if this fails. */
function openBrowser(url: string): void {
  const opener = process.platform === 'darwin' ? 'open' : 'xdg-open';
  spawn(opener, [url], { stdio: 'ignore', detached: true })
    .on('error', () => undefined)
    .unref();
}

export async function demo({ port = 0, ui }: PageOptions & { readonly ui?: boolean }): Promise<void> {
  const signalled = firstSignal(STOP_SIGNALS);
  const { openDashboard } = await import('../dashboard/server.ts');
  const { DemoCluster } = await import('../demo/demo-cluster.ts');
  {
    await using cluster = new DemoCluster();
    // Ctrl-C also ends the processes that are starting, which is then no failure, and either may be heard of first.
    const started = cluster.start().catch((error: unknown) => {
      if (cluster.local.hasLostOneTo(STOP_SIGNALS)) return 'interrupted';
      throw error;
    });
    if (await Promise.race([started, signalled])) return;
    await using page = await openDashboard(cluster.local.as('client'), port, cluster);
    console.log(`Three replicas of a counter run in ${cluster.local.directory}, under a light load.`);
    console.log(`Open ${page.url} to crash, partition or corrupt them. Ctrl-C ends it.`);
    if (ui && process.stdout.isTTY) openBrowser(page.url);
    await signalled;
  }
  console.log('The replicas are stopped, and their data is removed.');
}
