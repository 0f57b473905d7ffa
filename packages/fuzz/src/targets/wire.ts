import { deepStrictEqual } from 'node:assert';
import { checkEvidence, checkReceipt } from '@xpaxos/core';
import { decodeMessage, decodeRecord, encodeMessage, encodeValue } from '@xpaxos/core/internal';
import { toFault, unlessMalformed, Verifier, type Message } from '@xpaxos/core/internal';
import { toReceipt } from '../../../core/src/api/records.ts';
import { encodeRecord } from '../../../core/src/wire/records.ts';
import type { Random } from '../../../sim/src/world/random.ts';
import { World } from '../../../sim/src/world/world.ts';
import type { Outcome, Target } from '../engine/target.ts';
import { mutateDocuments, partsOf } from '../mutate/documents.ts';
import { codeOf } from './coded.ts';
import { inspect, isValue } from './inspect.ts';
import { rareMessages } from './rare-messages.ts';
import { recordTraffic, VALUES } from './traffic.ts';

export interface WireInput {
  readonly kind: keyof typeof PARSERS;
  /** The seed that gives the cluster and its keys. */
  readonly world: number;
  readonly bytes: Uint8Array;
}

const STRESSED_RUNS = 4;
/** Or heartbeats would crowd out the rest. */
const SEEDS_PER_TYPE = 6;
const REFUSED: Outcome = { isPastFirstCheck: false, label: 'refused' };
const worlds = new Map<number, World>();

function worldOf(seed: number): World {
  if (!worlds.has(seed)) worlds.set(seed, new World({ seed }));
  return worlds.get(seed)!;
}

const passed = (label: string): Outcome => ({ isPastFirstCheck: true, label });
const hex = (bytes: Uint8Array): string => Buffer.from(bytes).toString('hex');

function checkProof(check: () => string, refusal: 'BAD_RECEIPT' | 'BAD_EVIDENCE'): Outcome {
  try {
    return passed(check());
  } catch (error) {
    const code = codeOf(error, refusal, 'UNSUPPORTED_VERSION');
    // Only a proof that does not decode has a cause.
    return code === refusal && (error as Error).cause === undefined ? passed(code) : REFUSED;
  }
}

const PARSERS = {
  message(bytes: Uint8Array, { roster, crypto }: World): Outcome {
    const message = decodeMessage(bytes, crypto);
    if (!message) return REFUSED;
    deepStrictEqual(
      decodeMessage(encodeMessage(message), crypto),
      message,
      'A message changed in a round trip.',
    );
    return passed(`${message.type} ${inspect(new Verifier(roster, crypto), message)}`);
  },
  record(bytes: Uint8Array, { roster, crypto }: World): Outcome {
    let record;
    try {
      record = unlessMalformed(() => decodeRecord(new Uint8Array(bytes), crypto));
    } catch (error) {
      codeOf(error, 'UNSUPPORTED_VERSION');
    }
    if (!record) return REFUSED;
    const again = new Uint8Array(Buffer.concat(encodeRecord(record)));
    deepStrictEqual(
      hex(again.subarray(0, 2)),
      hex(bytes.subarray(0, 2)),
      'A record of no known form decoded.',
    );
    deepStrictEqual(decodeRecord(again, crypto), record, 'A record changed in a round trip.');
    return passed(`record ${record.type} ${inspect(new Verifier(roster, crypto), record)}`);
  },
  value: (bytes: Uint8Array): Outcome => (isValue(bytes) ? passed(`value ${bytes[1]! & 15}`) : REFUSED),
  receipt: (bytes: Uint8Array, { cluster, crypto }: World): Outcome =>
    checkProof(() => `receipt of ${typeof checkReceipt(cluster, crypto, hex(bytes)).value}`, 'BAD_RECEIPT'),
  evidence: (bytes: Uint8Array, { cluster, crypto }: World): Outcome =>
    checkProof(() => `evidence of ${checkEvidence(cluster, crypto, hex(bytes)).kind}`, 'BAD_EVIDENCE'),
};

function seedsOf(seed: number, isStressed: boolean, random: Random): WireInput[] {
  const traffic = recordTraffic(seed, isStressed);
  const { roster, crypto } = traffic.world;
  const byType = new Map<string, WireInput[]>();
  const add = (kind: WireInput['kind'], type: string, bytes: Uint8Array): void => {
    const inputs = byType.get(kind + type) ?? [];
    byType.set(kind + type, inputs);
    inputs.push({ kind, world: seed, bytes: new Uint8Array(bytes) });
  };
  const addMessage = (message: Message): void => {
    const isProof = message.type === 'reply' && Buffer.from(message.answer).includes('xpaxos/1 record');
    add('message', message.type, encodeMessage(message));
    if (isProof) add('receipt', '', Buffer.from(toReceipt(message, roster), 'hex'));
    if (message.type !== 'fault') return;
    add('evidence', message.evidence.type, Buffer.from(toFault(roster, message.evidence).evidence, 'hex'));
  };
  [...traffic.messages, ...rareMessages(traffic)].forEach(addMessage);
  for (const bytes of traffic.disks.flatMap(({ records }) => records)) {
    add('record', unlessMalformed(() => decodeRecord(bytes, crypto))?.type ?? '', bytes);
  }
  for (const [index, value] of VALUES.entries()) add('value', String(index), encodeValue(value));
  return [...byType.values()].flatMap((inputs) =>
    Array.from({ length: SEEDS_PER_TYPE }, () => random.pick(inputs)),
  );
}

/** As a lying replica would, so that the checks behind the signature are reached. */
function signAgain(line: string, { replicaKeys }: World): string {
  const words = line.split(' ');
  const text = words.slice(0, -1).join(' ');
  const key = replicaKeys[Number(words[4])];
  return key ? `${text} ${key.sign(text)}` : line;
}

export const wire: Target<WireInput> = {
  corpus: (random, isQuick) =>
    Array.from({ length: isQuick ? 1 : 1 + STRESSED_RUNS }, (_, run) =>
      seedsOf(random.integer(1, 1e6), run > 0, random),
    ).flat(),

  mutate(input, corpus, random) {
    const donors = partsOf(random.pick(corpus).bytes);
    const mend = (line: string): string =>
      random.chance(0.8) ? signAgain(line, worldOf(input.world)) : line;
    let { bytes } = input;
    do bytes = mutateDocuments(bytes, { random, donors, mend });
    while (random.chance(0.25));
    return { ...input, bytes };
  },

  run: ({ kind, world, bytes }) => PARSERS[kind](bytes, worldOf(world)),
};
