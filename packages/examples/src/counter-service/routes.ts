import type { IncomingMessage, RequestListener } from 'node:http';
import { json } from 'node:stream/consumers';
import { Rejection, XPaxosError, type Client } from 'xpaxos';
import type { counter } from '../counter.ts';

type Counter = Client<typeof counter>;
type Answer = readonly [status: number, body: object];

const MAX_BODY_BYTES = 64;
/** The caller's own mistakes. After any other failure it may try again, with the same Idempotency-Key. */
const STATUS_BY_CODE: Record<string, number> = { BAD_CONFIG: 400, ID_CONFLICT: 422 };

async function add(handle: Counter, request: IncomingMessage): Promise<Answer> {
  const length = request.headers['content-length'];
  if (length === undefined) return [411, { code: 'LENGTH_REQUIRED' }];
  if (Number(length) > MAX_BODY_BYTES) return [413, { code: 'TOO_LARGE' }];
  // The machine refuses whatever is not a whole number.
  const amount = (await json(request).catch(() => undefined)) as number;
  const id = request.headersDistinct['idempotency-key']?.join();
  return [200, { value: await handle.commands.add(amount, { id }) }];
}

async function route(handle: Counter, request: IncomingMessage): Promise<Answer> {
  const { method, url } = request;
  if (method === 'POST' && url === '/add') return await add(handle, request);
  if (method === 'GET' && url === '/value') return [200, { value: await handle.queries.value() }];
  return [404, { code: 'NOT_FOUND' }];
}

function failure(error: unknown): Answer {
  if (error instanceof Rejection) return [400, { code: error.code }];
  if (error instanceof XPaxosError) {
    const { code, outcome } = error as XPaxosError;
    return [STATUS_BY_CODE[code] ?? 503, { code, outcome }];
  }
  console.error(error);
  return [500, { code: 'INTERNAL' }];
}

/** `POST /add` with a number as its body, and `GET /value`. */
export function counterRoutes(handle: Counter): RequestListener {
  return (request, response) => {
    void route(handle, request)
      .catch(failure)
      .then(([status, body]) => {
        response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
      });
  };
}
