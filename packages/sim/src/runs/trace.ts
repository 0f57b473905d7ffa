import { decodeMessage, type Bundle, type Message, type Point, type Statement } from '@xpaxos/core/internal';
import type { World } from '../world/world.ts';

const ROUTINE: readonly Message['type'][] = ['hello', 'heartbeat', 'view-started'];

function point({ position, head }: Point): string {
  return `${position}:${head.slice(0, 4)}`;
}

function statement(said: Statement): string {
  const digest = said.kind === 'RESULT' ? ` results ${said.digest.slice(0, 4)}` : '';
  return `${said.kind} by r${said.signer} in view ${said.view} on ${point(said)}${digest}`;
}

function bundle({ digest, contents: { kind, session, first, count } }: Bundle): string {
  return `${digest.slice(0, 4)}(${kind === 'calls' ? `session ${session}, ${count} from ${first}` : kind})`;
}

function detailsOf(message: Message): string {
  switch (message.type) {
    case 'view':
      return message.suspects.map(({ signer, view }) => `r${signer} suspects ${view}`).join(', ');
    case 'report': {
      const { header, start, certificate, tail, digest } = message.report;
      const certified = certificate ? point(certificate) : 'none';
      const entries = tail.map(({ entry }) => point(entry)).join(' ');
      return `${digest.slice(0, 4)} by r${header.signer} for view ${header.view}: START ${start?.view ?? 'none'}, certificate ${certified}, tail [${entries}]`;
    }
    case 'collected':
    case 'want-reports':
      return `view ${message.view}: ${message.reports.map(({ signer, digest }) => `r${signer}'s ${digest.slice(0, 4)}`).join(', ')}`;
    case 'start':
      return `view ${message.start.view} at ${point(message.start)}`;
    case 'prepare':
      return `${statement(message.prepare)} [${message.entry.bundles.map(bundle).join(' ')}]`;
    case 'statement':
    case 'read-result':
      return statement(message.statement);
    case 'request':
    case 'forward':
      return bundle(message.bundle);
    case 'read':
      return message.request.digest.slice(0, 4);
    case 'reads':
      return `view ${message.view} at ${message.position} [${message.requests.map(({ digest }) => digest.slice(0, 4)).join(' ')}]`;
    case 'want-chunk':
    case 'want-page':
      return message.hash.slice(0, 4);
    case 'fetch':
      return `from ${point(message.from)} down to ${message.above}`;
    case 'entries':
      return `[${message.entries.map(point).join(' ')}]${message.receipt ? ` receipt ${point(message.receipt)} of view ${message.receipt.view}` : ''}`;
    case 'reply':
      return `to ${message.bundle.slice(0, 4)}, receipt ${point(message.receipt)}`;
    case 'faults':
      return [
        ...message.evidence.map(({ type, signed }) => `${type} by r${signed.signer}`),
        ...message.pardons.map(({ replica }) => `pardon for r${replica}`),
      ].join(', ');

    default:
      return '';
  }
}

/** Adds every message to the trace as it is sent, except the routine ones. */
export function traceMessages({ network, crypto, trace }: World): void {
  if (!trace) return;
  network.watchers.add((from, to, frame) => {
    const message = decodeMessage(frame, crypto);
    if (message && ROUTINE.includes(message.type)) return;
    trace(
      from.name,
      `→ ${to.name} ${message ? `${message.type} ${detailsOf(message)}` : 'a malformed frame'}`,
    );
  });
}
