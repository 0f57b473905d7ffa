import { ok } from 'node:assert';
import { decode } from '../../../transport-ws/src/links/messages.ts';
import type { Random } from '../../../sim/src/world/random.ts';
import type { Target } from '../engine/target.ts';
import { mutateBytes } from '../mutate/bytes.ts';
import { mutateWords } from '../mutate/words.ts';
import { converse, MockEnd, type Half, type Session } from './handshake-pair.ts';

export interface HandshakeInput {
  readonly half: Half;
  readonly session: Session;
  /** The half is on another TLS connection than the one that the lines were signed for. */
  readonly isRelayed: boolean;
  /** Lines of text, and binary frames. */
  readonly heard: readonly (string | Uint8Array)[];
}

const HALVES = ['dial', 'answer'] as const;
const conversations = new Map<string, Record<Half, string[]>>();

function genuine(session: Session, half: Half): string[] {
  const name = JSON.stringify(session);
  if (!conversations.has(name)) conversations.set(name, converse(session));
  return conversations.get(name)![half];
}

/**
 * Mutation has no keys and each session has nonces of its own, so the only valid signatures are in the session's
 * genuine lines. This needs no idea of what is signed, so it notices a field that the signature leaves out.
 */
function mustOpen({ half, session, isRelayed, heard }: HandshakeInput): boolean {
  const { dialer, impostor } = session;
  // A page cannot see its TLS connection, so nothing ties its handshake to one.
  if (dialer === 'stranger' || impostor === 'answer' || (isRelayed && dialer !== 'browser')) return false;
  if (half === 'answer' && impostor === 'dial') return false;
  // A dialer's own key is no concern of its own check, and the welcome carries no signature.
  return genuine({ ...session, impostor: undefined }, half).every((line, at) => line === heard[at]);
}

function mutateHeard(
  heard: HandshakeInput['heard'],
  donors: HandshakeInput['heard'],
  random: Random,
): HandshakeInput['heard'] {
  const at = random.integer(0, Math.max(0, heard.length - 1));
  const donor = String(donors[random.pick([at, 1 - at])] ?? donors[0] ?? '');
  const line = String(heard[at] ?? donor);
  const words = (): string[] => [mutateWords(line, donor, random)];
  const replacement = random.pick<() => HandshakeInput['heard']>([
    words,
    words,
    words,
    () => [mutateBytes(Buffer.from(line), Buffer.from(donor), random).toString()],
    () => random.pick([[donor], [donor, line], [line, donor], [line, line], [], [Buffer.from(line)]]),
    () => [random.pick([line, ...donors])],
  ])();
  return heard.toSpliced(at, 1, ...replacement);
}

export const handshake: Target<HandshakeInput> = {
  corpus(random) {
    const inputs: HandshakeInput[] = [];
    for (const dialer of ['listener', 'replica', 'client', 'browser', 'stranger'] as const) {
      for (const impostor of [undefined, undefined, ...HALVES]) {
        for (const binding of [undefined, random.hex(32)]) {
          const session = { dialer, impostor, binding, nonceSeed: inputs.length };
          inputs.push(
            ...HALVES.map((half) => ({ half, session, isRelayed: false, heard: genuine(session, half) })),
          );
        }
      }
    }
    return inputs;
  },

  mutate(input, corpus, random) {
    if (random.chance(0.03)) return { ...input, isRelayed: !input.isRelayed };
    // A half's own lines too, to reflect its signature back at it.
    const own = genuine(input.session, input.half === 'dial' ? 'answer' : 'dial');
    let { heard } = input;
    do heard = mutateHeard(heard, random.chance(0.2) ? own : random.pick(corpus).heard, random);
    while (random.chance(0.25));
    return { ...input, heard };
  },

  run(input) {
    const { half, session, isRelayed, heard } = input;
    const end = new MockEnd(half, isRelayed ? { ...session, binding: '0'.repeat(64) } : session);
    const kinds: string[] = [];
    for (const item of heard) {
      if (!end.events) break;
      kinds.push(typeof item === 'string' ? decode(item).kind : 'frame');
      if (typeof item === 'string') end.events.text(item);
      else end.events.frame(item);
    }
    end.events?.closed('the input is over');
    const { outcomes, sent, events } = end;
    const isOpen = outcomes.includes('opened');
    ok(!isOpen || mustOpen(input), "A link opened without the right key's signature.");
    ok(isOpen || !mustOpen(input), 'A genuine handshake was refused.');
    ok(events === undefined && isOpen !== outcomes.includes('destroyed'), 'A socket was not let go of.');
    ok(new Set(outcomes).size === outcomes.length, 'A handshake ended twice.');
    const refusal = sent.map(decode).find((message) => message.kind === 'refuse')?.reason ?? '';
    return {
      isPastFirstCheck: kinds.length > 0 && !['malformed', 'other-version', 'frame'].includes(kinds[0]!),
      label: `${half} ${kinds.slice(0, 2).join()} ${outcomes.join()} ${refusal}`,
    };
  },
};
