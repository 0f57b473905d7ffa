import { MAX_PEERS, MAX_REPLICAS } from '../config/cluster.ts';
import { MAX_NAME_LENGTH } from '../machine/define-machine.ts';
import type { Crypto } from '../ports.ts';
import { bundle } from './bundle.ts';
import { checkpoint } from './checkpoint.ts';
import { bytes, count, decode, encode, flag, hash, list, oneOf, optional, struct } from './codec.ts';
import { text, union, unlessMalformed, type TypeOf } from './codec.ts';
import { entry } from './entry.ts';
import { evidence, pardon } from './evidence.ts';
import { MAX_BUNDLES_PER_ENTRY, MAX_ENTRIES_PER_MESSAGE } from './limits.ts';
import { readRequest } from './read.ts';
import { report } from './report.ts';
import { machineStatus, merklePath, versions } from './results.ts';
import { directoryId, receipt, start, statement } from './statement.ts';
import { successions } from './succession.ts';

/** A proof spans at most one cycle of groups. */
const MAX_SUSPECTS = 6436;

export const suspects = list(statement, MAX_SUSPECTS);
const reportIds = list(struct({ signer: count, digest: hash }), MAX_REPLICAS);
export const point = struct({ position: count, head: hash });
export const faults = { evidence: list(evidence, 3 * MAX_PEERS), pardons: list(pardon, MAX_PEERS) };

export const entryList = list(entry, MAX_ENTRIES_PER_MESSAGE);

/** Asking for the checkpoint makes the replica keep its chunks. Entries come in falling order. */
const backupWant = union({ checkpoint: {}, chunk: { hash }, entries: { from: point, above: count } });
const backupPart = union({
  checkpoint: { checkpoint: optional(checkpoint) },
  chunk: { chunk: bytes },
  entries: { entries: entryList },
});

const betweenReplicas = {
  /** Says how far the sender is, so that whatever it missed is sent again. */
  heartbeat: {
    view: count,
    startView: count,
    receipted: count,
    checkpointed: count,
    fit: flag,
    faults: text(4096),
  },
  /** Announces the view after the last SUSPECT. */
  view: { suspects },
  report: { report },
  /** The paper's VC-FINAL: which reports a member collected, and its clock. */
  collected: { view: count, time: count, reports: reportIds },
  'want-reports': { view: count, reports: reportIds },
  start: { start },
  prepare: { prepare: statement, entry },
  /** A COMMIT, STORED, RESULT, CONFIRM or CHECKPOINT. */
  statement: { statement },
  /** `tip` is the last position that the follower had accepted. */
  forward: { bundle, tip: count },
  /** Reads to be answered exactly at `position`, the primary's last entry. */
  reads: {
    view: count,
    serial: count,
    position: count,
    time: count,
    requests: list(readRequest, MAX_BUNDLES_PER_ENTRY),
  },
  'read-result': { serial: count, statement },
  fetch: { from: point, above: count },
  /** Entries in falling order, from the receipt's head or from the head that was asked for. */
  entries: { receipt: optional(receipt), entries: entryList },
  /** `isNeeded` in answer to a fetch for entries that the sender has let go of. */
  checkpoint: { checkpoint, isNeeded: flag },
  faults,
};

/** The runtime answers these itself: nothing that is agreed depends on them. */
const betweenRuntimes = {
  'want-chunk': { hash },
  chunk: { hash, chunk: optional(bytes) },
  /** After results differed: for each bundle of an entry, short hashes of its results end to end. */
  'result-hashes': { position: count, hashes: list(text(2 ** 16), MAX_BUNDLES_PER_ENTRY) },
  /** Times a link, only while somebody reads the metrics of the sender (`isWatched`) or of a peer. */
  probe: { serial: count, isWatched: flag },
  'probe-answer': {
    serial: count,
    time: count,
    syncMicroseconds: count,
    position: count,
    standing: oneOf('fit', 'recovering', 'diverged', 'loading'),
    reaches: list(text(256), 2 * MAX_REPLICAS),
  },
};

const toReplica = {
  request: { bundle },
  read: { request: readRequest },
  /** For the page of a log that begins with record `first`. */
  'want-page': { first: count, hash },
  'want-epochs': { after: count },
  /** Asks to be told, once, when a command has run beyond this position. */
  'want-news': { above: count },
  'metrics-request': {},
  /** For admins only, since the parts show all of the state. */
  'want-backup': { id: count, want: backupWant },
  'status-request': { id: count, pardon: optional(pardon) },
};

/** `bundle` is the digest of the bundle or read that it answers. */
export const reply = { bundle: hash, answer: bytes, path: merklePath, previous: hash, receipt };

const toClient = {
  /** The first message on every link, and in every epoch. */
  hello: {
    fingerprint: hash,
    founders: list(directoryId, MAX_REPLICAS),
    epoch: count,
    machine: text(MAX_NAME_LENGTH),
    versions,
  },
  /** Some that the receiver seems to lack, in order. */
  epochs: { successions },
  'view-started': { epoch: count, view: count },
  fault: { evidence },
  reply,
  /** The members gave different answers, so it has to go through the log. */
  'read-failed': { request: hash },
  /** The key has too much waiting, and something that it sent was dropped. */
  busy: {},
  page: { hash, page: optional(bytes) },
  news: { position: count },
  /** The replica's `Metrics`, as JSON. */
  metrics: { report: text(2 ** 16) },
  'backup-part': { id: count, part: optional(backupPart) },
  status: {
    id: count,
    epoch: count,
    view: count,
    role: oneOf('primary', 'follower', 'passive', 'standby', 'recovering'),
    applied: count,
    head: optional(hash),
    problem: optional(text(4096)),
    machine: machineStatus,
    ...faults,
  },
};

const message = union({ ...betweenReplicas, ...betweenRuntimes, ...toReplica, ...toClient });

export type Message = TypeOf<typeof message>;
export type MessageOf<Type extends Message['type']> = Extract<Message, { type: Type }>;
export type PeerMessage = MessageOf<keyof typeof betweenReplicas>;
export type ClientMessage = MessageOf<keyof typeof toReplica>;
export type ReplicaMessage = MessageOf<keyof typeof toClient>;
export type BackupWant = TypeOf<typeof backupWant>;
export type BackupPart = TypeOf<typeof backupPart>;
export type ReportId = TypeOf<typeof reportIds>[number];

export const WIRE_VERSION = 1;
const frame = struct({ version: count, message });

const FROM_CLIENT = new Set(Object.keys(toReplica));
const FOR_CLIENT = new Set(Object.keys(toClient));

export function isFromClient(received: Message): received is ClientMessage {
  return FROM_CLIENT.has(received.type);
}

export function isForClient(received: Message): received is ReplicaMessage {
  return FOR_CLIENT.has(received.type);
}

export function encodeMessage(sent: Message): Uint8Array {
  return encode(frame, { version: WIRE_VERSION, message: sent });
}

/** Checks the shape only, and gives undefined for anything else. Signatures are the Verifier's job. */
export function decodeMessage(encoded: Uint8Array, crypto: Crypto): Message | undefined {
  const decoded = unlessMalformed(() => decode(frame, encoded, crypto));
  return decoded?.version === WIRE_VERSION ? decoded.message : undefined;
}
