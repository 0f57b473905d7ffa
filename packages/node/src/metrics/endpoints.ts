import type { RequestListener } from 'node:http';
import type { Monitored } from '@xpaxos/core';
import { prometheusText } from './prometheus.ts';

const PLAIN = 'text/plain; charset=utf-8';
const PROMETHEUS = 'text/plain; version=0.0.4; charset=utf-8';

type Answer = readonly [status: number, body: string, type?: string];

async function answer(path: string | undefined, replica: Monitored | undefined): Promise<Answer> {
  if (path === '/healthz') return [200, 'ok\n'];
  if (path !== '/readyz' && path !== '/metrics')
    return [404, 'The paths are /metrics, /healthz and /readyz.\n'];
  if (!replica) return [503, 'It is reading its log.\n'];
  const metrics = await replica.metrics();
  if (path === '/metrics') return [200, prometheusText(metrics), PROMETHEUS];
  return metrics.problem === undefined ? [200, 'ready\n'] : [503, `${metrics.problem}\n`];
}

/** `replica` gives undefined while it starts, which may take long and is no reason to restart it. */
export function metricsEndpoints(replica: () => Monitored | undefined): RequestListener {
  return ({ method, url }, response) => {
    if (method !== 'GET' && method !== 'HEAD') {
      response.writeHead(405, { allow: 'GET, HEAD' }).end();
      return;
    }
    void answer(url?.split('?')[0], replica()).then(([status, body, type = PLAIN]) =>
      response.writeHead(status, { 'content-type': type, 'cache-control': 'no-store' }).end(body),
    );
  };
}
