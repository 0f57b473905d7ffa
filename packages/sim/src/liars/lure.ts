import type { AnyMachine, Crypto } from '@xpaxos/core';
import {
  answer,
  decode,
  decodeMessage,
  decodeResults,
  encode,
  encodeValue,
  leafHash,
  NO_RESULTS,
  runningHash,
  toCertificate,
  unlessMalformed,
} from '@xpaxos/core/internal';
import type { Message, MessageOf, ReadRequest, Statement } from '@xpaxos/core/internal';
import { hasType } from '../world/frames.ts';
import type { Node } from '../world/network.ts';
import type { Plot } from './plot.ts';

/** Far above the serials of true batches. */
const FIRST_SERIAL = 1e6;
const KEPT_RESULTS = 32;

/** A reply but for its receipt, and the digest that the members would have to sign for it. */
export interface Forgery {
  readonly reply: Omit<MessageOf<'reply'>, 'receipt'>;
  readonly digest: string;
}

/** Answers every query of a read with one result, as if the read were alone in a batch at `head`. */
export function forgeRead(
  crypto: Crypto,
  { name, version }: AnyMachine,
  request: ReadRequest,
  result: unknown,
  head: string,
): Forgery {
  const { count } = request.contents;
  const results = Buffer.concat(Array<Uint8Array>(count).fill(encodeValue(result)));
  const encoded = encode(answer, { type: 'executed', machine: { name, version }, count, results });
  return {
    reply: { type: 'reply', bundle: request.digest, answer: encoded, path: [], previous: NO_RESULTS },
    digest: runningHash(crypto, NO_RESULTS, head, leafHash(crypto, request.digest, encoded)),
  };
}

interface Bait {
  readonly reader: Node;
  readonly request: ReadRequest;
  readonly statements: Statement[];
}

/**
 * Tries to get the followers to sign a reader's fresh read on an old state. If they all do, it guesses their answer
 * among the results that it has handed out, and gives that to the reader.
 */
export class Lure {
  /** The last read that any client sent to anyone. */
  latest: Omit<Bait, 'statements'> | undefined;
  private readonly plot: Plot;
  private readonly baits: Bait[] = [];
  private results: unknown[] = [];

  constructor(plot: Plot, onRead?: () => void) {
    const { crypto, network } = plot.sim.world;
    this.plot = plot;
    plot.lend(network.watchers, (reader, _, frame) => {
      const message = hasType(frame, 'read') ? decodeMessage(frame, crypto) : undefined;
      if (message?.type !== 'read') return;
      this.latest = { reader, request: message.request };
      onRead?.();
    });
    plot.rewrite('reply', (reply) => {
      const given = unlessMalformed(() => decode(answer, reply.answer, crypto));
      const results = given && 'results' in given ? unlessMalformed(() => decodeResults(given.results)) : [];
      this.results = [...this.results, ...(results ?? [])].slice(-KEPT_RESULTS);
      return undefined;
    });
    plot.overhear('read-result', ({ serial, statement }) => {
      this.bitten(this.baits[serial - FIRST_SERIAL], statement);
      return undefined;
    });
  }

  /** A batch of the latest read, for the followers of `view`. */
  batch(view: number, position: number): Message[] {
    const { latest, plot } = this;
    if (!latest) return [];
    const serial = FIRST_SERIAL + this.baits.push({ ...latest, statements: [] }) - 1;
    const time = plot.sim.client.running.process.now();
    return [{ type: 'reads', view, serial, position, time, requests: [latest.request] }];
  }

  cast(view: number, position: number): void {
    const { sim, gang } = this.plot;
    const { primary, followers } = sim.world.roster.group(view);
    if (!gang.has(primary)) return;
    const victims = sim.benign.filter(({ replica }) => followers.includes(replica));
    for (const batch of this.batch(view, position)) this.plot.send(sim.replicas[primary]!, victims, batch);
  }

  private bitten(bait: Bait | undefined, statement: Statement): void {
    const { sim, gang } = this.plot;
    const { crypto, roster } = sim.world;
    if (!bait) return;
    const { primary, members } = roster.group(statement.view);
    const liars = members.filter((member) => gang.has(member));
    if (bait.statements.push(statement) + liars.length !== members.length) return;
    const receipt = toCertificate([...bait.statements, ...liars.map((liar) => gang.sign(liar, statement))]);
    for (const result of this.results) {
      const { reply, digest } = forgeRead(crypto, sim.machine, bait.request, result, statement.head);
      if (digest === statement.digest)
        return this.plot.send(sim.replicas[primary]!, [bait.reader], { ...reply, receipt });
    }
  }
}
