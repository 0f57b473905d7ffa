import type { IncomingMessage } from 'node:http';

/** The port may differ from the one that is bound, as through an SSH tunnel. */
const LOCAL_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/;

export const GUARD_HEADERS = {
  // With Trusted Types and no policy, the browser refuses to parse any string as markup.
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; base-uri 'none'; " +
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'cross-origin-opener-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
} as const;

/** Whether a request is the user's own, and not made by another site that the browser has open. */
export function isOwnRequest({
  method,
  url,
  headers,
}: Pick<IncomingMessage, 'method' | 'url' | 'headers'>): boolean {
  const { host = '', origin, 'sec-fetch-site': site = 'none', 'sec-fetch-dest': destination } = headers;
  // Another site could point its own name at loopback.
  if (!LOCAL_HOST.test(host)) return false;
  const isRead = method === 'GET' || method === 'HEAD';
  if (origin === undefined ? !isRead : origin !== `http://${host}`) return false;
  const followsLink = isRead && url === '/' && destination === 'document';
  return site === 'none' || site === 'same-origin' || followsLink;
}
