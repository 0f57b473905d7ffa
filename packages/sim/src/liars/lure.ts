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
import type { MessageOf, ReadRequest, Statement } from '@xpaxos/core/internal';
import { hasType } from '../world/frames.ts';
import type { Node } from '../world/network.ts';
import type { Plot } from './plot.ts';

/** Far above the serials of true batches. */
const FIRST_SERIAL = 1e6;
const KEPT_RESULTS = 256;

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

type Target = Pick<Statement, 'view' | 'position'>;

interface Bait {
  readonly reader: Node;
  readonly request: ReadRequest;
  readonly statements: Statement[];
}

/**
 * Tries to get the followers to sign a reader's fresh read on an old state. If they all do, it guesses their answer
 * among the latest results that anyone was given, and gives that to the reader.
 */
export class Lure {
  private readonly plot: Plot;
  private readonly baits: Bait[] = [];
  private results: unknown[] = [];

  /** `aim` is asked for each read that any client sends. */
  constructor(plot: Plot, aim: () => Target | undefined) {
    const { crypto, network } = plot.sim.world;
    this.plot = plot;
    plot.lend(network.watchers, (from, _, frame) => {
      const isOfUse = hasType(frame, 'read') || hasType(frame, 'reply');
      const message = isOfUse ? decodeMessage(frame, crypto) : undefined;
      if (message?.type === 'reply') this.remember(message.answer);
      else if (message?.type === 'read')
        this.cast({ reader: from, request: message.request, statements: [] }, aim());
    });
    plot.overhear('read-result', ({ serial, statement }) => {
      this.bitten(this.baits[serial - FIRST_SERIAL], statement);
      return undefined;
    });
  }

  private remember(encoded: Uint8Array): void {
    const given = unlessMalformed(() => decode(answer, encoded, this.plot.sim.world.crypto));
    const results = given?.type === 'executed' ? unlessMalformed(() => decodeResults(given.results)) : [];
    this.results = [...this.results, ...(results ?? [])].slice(-KEPT_RESULTS);
  }

  private cast(bait: Bait, target: Target | undefined): void {
    const { sim, gang } = this.plot;
    if (!target) return;
    const { primary, followers } = sim.world.roster.group(target.view);
    if (!gang.has(primary)) return;
    const victims = sim.benign.filter(({ replica }) => followers.includes(replica));
    const serial = FIRST_SERIAL + this.baits.push(bait) - 1;
    const time = sim.client.running.process.now();
    const { view, position } = target;
    this.plot.send(sim.replicas[primary]!, victims, {
      type: 'reads',
      view,
      serial,
      position,
      time,
      requests: [bait.request],
    });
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
