import type { Roster } from '../config/roster.ts';
import type { Execution } from '../machine/executor.ts';
import { nextOperation } from '../machine/operations.ts';
import type { Crypto } from '../ports.ts';
import type { ReplicaIndex } from '../protocol/groups.ts';
import { decode } from '../wire/codec.ts';
import { MAX_ENTRIES_IN_FLIGHT } from '../wire/limits.ts';
import type { MessageOf } from '../wire/messages.ts';
import { Documents } from '../wire/msgpack.ts';
import { answer } from '../wire/results.ts';
import { nextResult } from '../wire/values.ts';

/** Hex digits per result: enough to find a difference, not to prove one. */
const DIGITS = 8;

/** When members' results differ, finds the operation that they differ on, for the operator. */
export class Disputes {
  /** The earliest operation found, until a receipt covers it. */
  finding: { readonly position: number; readonly message: string } | undefined;
  private readonly crypto: Crypto;
  private readonly name: string;
  /** The first entries with bundles that were applied beyond the last receipt. */
  private readonly unreceipted = new Map<number, { readonly execution: Execution; hashes?: string[] }>();

  constructor(crypto: Crypto, name: string) {
    this.crypto = crypto;
    this.name = name;
  }

  applied(execution: Execution, receipted: number): void {
    const { position, bundles } = execution.entry;
    const isKept =
      position > receipted && bundles.length > 0 && this.unreceipted.size < MAX_ENTRIES_IN_FLIGHT;
    if (isKept) this.unreceipted.set(position, { execution });
  }

  receipted(position: number): void {
    for (const held of this.unreceipted.keys()) if (held <= position) this.unreceipted.delete(held);
    if (this.finding && this.finding.position <= position) this.finding = undefined;
  }

  /** For the other members to compare with their own. */
  messages(): MessageOf<'result-hashes'>[] {
    const positions = [...this.unreceipted.keys()].filter(
      (position) => position <= (this.finding?.position ?? Infinity),
    );
    return positions.map((position) => ({
      type: 'result-hashes',
      position,
      hashes: this.hashesAt(position)!,
    }));
  }

  /** Gives the message if this is a new finding. */
  compare(
    roster: Roster,
    peer: ReplicaIndex,
    { position, hashes: theirs }: MessageOf<'result-hashes'>,
  ): string | undefined {
    const ours = position < (this.finding?.position ?? Infinity) ? this.hashesAt(position) : undefined;
    const index = ours?.findIndex((hashes, at) => hashes !== theirs[at]) ?? -1;
    if (!ours || index < 0) return undefined;
    let digit = 0;
    while (digit < ours[index]!.length && ours[index]![digit] === theirs[index]?.[digit]) digit++;
    const message =
      `${this.name} and ${roster.nameOf(peer)} got different results at position ${position}, for ` +
      `${this.describe(roster, position, index, Math.floor(digit / DIGITS))}. Unless one of them is faulty, the machine is not ` +
      'deterministic: a handler may use only its state, argument and context. Fix it and restart every replica.';
    this.finding = { position, message };
    return message;
  }

  private describe(roster: Roster, position: number, bundleIndex: number, operationIndex: number): string {
    const { contents, operations } = this.unreceipted.get(position)!.execution.entry.bundles[bundleIndex]!;
    const documents = new Documents(operations);
    for (let index = 0; index < operationIndex; index++) nextOperation(documents);
    const { name: given } = nextOperation(documents);
    const name = typeof given === 'string' ? given.slice(0, 128) : '';
    const caller = roster.callerOf(contents.key)?.id ?? 'an unknown key';
    return `the operation ${JSON.stringify(name)} from ${caller} (number ${operationIndex} of bundle ${bundleIndex})`;
  }

  private hashesAt(position: number): string[] | undefined {
    const held = this.unreceipted.get(position);
    return held && (held.hashes ??= held.execution.answers.map((encoded) => this.hashResults(encoded)));
  }

  private hashResults(encoded: Uint8Array): string {
    const decoded = decode(answer, encoded, this.crypto);
    if (decoded.type !== 'executed') return '';
    let hashes = '';
    for (const documents = new Documents(decoded.results); !documents.isAtEnd;) {
      const start = documents.offset;
      nextResult(documents);
      hashes += this.crypto.hash(decoded.results.subarray(start, documents.offset)).slice(0, DIGITS);
    }
    return hashes;
  }
}
