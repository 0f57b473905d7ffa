import * as v from 'valibot';
import type { Crypto } from '../ports.ts';
import { MAX_EPOCHS } from '../wire/succession.ts';
import { CERTIFICATE_FORM, DEFAULT_SETTINGS, ID_FORM, isAddress } from './cluster.ts';
import { MAX_CLIENTS, MAX_PEERS, MAX_REPLICAS, WINDOW_HEADROOM_BYTES } from './cluster.ts';
import type { Cluster, Key, Members, Optional, ReplicaConfig, Settings } from './cluster.ts';
import { flawInHistory } from './history.ts';
import { badConfig, check, fields, hex, readDocument, unquoted, VERSION } from './parse-document.ts';

interface MembersAsWritten {
  readonly replicas: readonly ReplicaConfig[];
  /** `role` is `client`, the default, `admin` or `read-only`. */
  readonly clients?: readonly { readonly id: string; readonly role?: string; readonly publicKey: string }[];
}

/** A cluster file as written. The types are as wide as those of an imported JSON file. */
export interface ClusterFile extends Optional<Settings>, MembersAsWritten {
  readonly version: number;
  readonly id: string;
  readonly generation?: number | undefined;
  readonly allowPlaintext?: boolean | undefined;
  readonly history?: (MembersAsWritten & { readonly changes: readonly string[] }) | undefined;
}

/** A key file as written. */
export interface KeyFile {
  readonly version: number;
  readonly secretKey: string;
  readonly tls?: Key['tls'];
}

const KIB = 1024;
const MIB = 1024 * KIB;
const CENTURY_MS = 100 * 365 * 24 * 3600 * 1000;

const ID_RULE =
  'must be 1 to 40 letters, digits, dots, dashes or underscores, and start with a letter or digit';
const ID = v.pipe(v.string(ID_RULE), v.regex(ID_FORM, ID_RULE));

const ADDRESS_RULE = 'must be host:port with a port from 1 to 65535, such as 10.0.0.1:7101 or [::1]:7101';
const ADDRESS = v.pipe(v.string(ADDRESS_RULE), v.toLowerCase(), v.check(isAddress, ADDRESS_RULE));

function whole(least: number, most: number, otherwise: string): v.GenericSchema<unknown, number> {
  const rule = `must be a whole number from ${least} to ${most}. Leave it out for ${otherwise}`;
  const inBounds = (value: number): boolean => Number.isInteger(value) && value >= least && value <= most;
  return v.pipe(v.unknown(), v.transform(unquoted), v.number(rule), v.check(inBounds, rule));
}

function setting(
  name: Exclude<keyof Settings, 'retain' | 'replicaCommands'>,
  least: number,
  most: number,
): v.OptionalSchema<v.GenericSchema<unknown, number>, number> {
  return v.optional(whole(least, most, String(DEFAULT_SETTINGS[name])), DEFAULT_SETTINGS[name]);
}

function list<Item extends v.GenericSchema>(
  item: Item,
  most: number,
): v.GenericSchema<unknown, v.InferOutput<Item>[]> {
  const rule = `must be a list of at most ${most} entries`;
  return v.pipe(v.array(item, rule), v.maxLength(most, rule));
}

const ROLE = v.optional(
  v.picklist(['client', 'admin', 'read-only'], 'must be "client", "admin" or "read-only"'),
  'client',
);

const CERTIFICATE_RULE = 'must be 64 hex digits, as `xpaxos init` wrote it, or "supplied"';
const CERTIFICATE = v.pipe(
  v.string(CERTIFICATE_RULE),
  v.trim(),
  v.toLowerCase(),
  v.regex(CERTIFICATE_FORM, CERTIFICATE_RULE),
);

const BOOLEAN = v.boolean('must be true or false, without quotes');
const PEM = v.string('must be PEM text, as `xpaxos init` wrote it');

const REPLICA_KEY = { publicKey: hex(64), certificate: v.optional(CERTIFICATE) };
const REPLICA = { id: ID, address: ADDRESS, ...REPLICA_KEY };
const CLIENT = { id: ID, role: ROLE, publicKey: hex(64) };

const MEMBERS = {
  replicas: list(fields({ ...REPLICA, standby: v.optional(BOOLEAN) }), MAX_PEERS),
  clients: v.optional(list(fields(CLIENT), MAX_CLIENTS), []),
};

const MEMBER_PARTS = {
  replica: fields(REPLICA),
  client: fields(CLIENT),
  key: fields(REPLICA_KEY),
  address: fields({ address: ADDRESS }),
};

const CHANGE_RULE = 'must be hex digits, as `xpaxos members` wrote it';
const CHANGE = v.pipe(
  v.string(CHANGE_RULE),
  v.check((text) => text.length % 2 === 0 && /^[0-9a-f]+$/i.test(text), CHANGE_RULE),
);

const CLUSTER = fields({
  version: VERSION,
  id: hex(32),
  generation: v.optional(whole(1, Number.MAX_SAFE_INTEGER, 'a cluster that was never restored')),
  ...MEMBERS,
  deltaMs: setting('deltaMs', 10, 60_000),
  skewMs: setting('skewMs', 100, 3_600_000),
  windowBytes: setting('windowBytes', 32 * KIB, 256 * MIB),
  maxOperationBytes: setting('maxOperationBytes', KIB, 64 * MIB),
  checkpointBytes: setting('checkpointBytes', 16 * KIB, 16 * 1024 * MIB),
  idWindow: setting('idWindow', 100, CENTURY_MS),
  retain: v.optional(
    fields({
      bytes: v.optional(whole(KIB, 2 ** 50, 'no limit')),
      ms: v.optional(whole(100, CENTURY_MS, 'no limit')),
    }),
    DEFAULT_SETTINGS.retain,
  ),
  replicaCommands: v.optional(BOOLEAN, DEFAULT_SETTINGS.replicaCommands),
  allowPlaintext: v.optional(BOOLEAN),
  history: v.optional(fields({ ...MEMBERS, changes: list(CHANGE, MAX_EPOCHS) })),
});

const KEY = fields({
  version: VERSION,
  secretKey: hex(64),
  tls: v.optional(fields({ cert: PEM, key: PEM })),
});

function checkVoters({ replicas }: Members, field: string, source: string): void {
  const { length } = replicas.filter(({ standby }) => !standby);
  if (length > MAX_REPLICAS)
    throw badConfig(source, `"${field}" must be a list of at most ${MAX_REPLICAS} voters`);
  if (length % 2 === 1) return;
  throw badConfig(
    source,
    `"${field}" lists ${length}, but tolerating t faults takes 2t+1. List an odd number, such as 3 or 5`,
  );
}

function checkSizes({ windowBytes, maxOperationBytes }: Cluster, source: string): void {
  const least = maxOperationBytes + WINDOW_HEADROOM_BYTES;
  if (windowBytes < least) {
    throw badConfig(
      source,
      `"windowBytes" cannot hold the largest operation. Raise it to ${least}, or lower "maxOperationBytes"`,
    );
  }
}

function checkMembers({ replicas, clients }: Members, crypto: Crypto, source: string): void {
  const owners = new Map<string, string>();
  const claim = (member: string, field: string, value: string): void => {
    const owner = owners.get(`${field} ${value}`);
    if (owner !== undefined) {
      throw badConfig(source, `"${member}.${field}" is the same as "${owner}.${field}". Give each its own`);
    }
    owners.set(`${field} ${value}`, member);
  };
  for (const [listName, members] of Object.entries({ replicas, clients })) {
    for (const [index, config] of members.entries()) {
      const member = `${listName}[${index}]`;
      claim(member, 'id', config.id);
      claim(member, 'publicKey', config.publicKey);
      if ('address' in config) claim(member, 'address', new URL(`ws://${config.address}`).host);
      if (!crypto.isValidKey(config.publicKey)) {
        throw badConfig(
          source,
          `"${member}.publicKey" is not a sound Ed25519 public key (it is mistyped, or of small order). ` +
            'Use the one that `xpaxos init` wrote',
        );
      }
    }
  }
}

/** Checks a cluster file, given as JSON text or parsed. `source` names it in messages. */
export function parseCluster(input: unknown, crypto: Crypto, source = 'The cluster file'): Cluster {
  const document = readDocument(input, source);
  if ('secretKey' in document) {
    throw badConfig(source, 'this is a key file. Give cluster.json as the cluster, and this file as the key');
  }
  const cluster = check(CLUSTER, document, source);
  checkVoters(cluster, 'replicas', source);
  if (cluster.history) checkVoters(cluster.history, 'history.replicas', source);
  checkSizes(cluster, source);
  checkMembers(cluster, crypto, source);
  const flaw = flawInHistory(cluster, crypto);
  if (flaw)
    throw badConfig(
      source,
      `${flaw}. Put back the file as it was, and change members with \`xpaxos members\``,
    );
  return cluster;
}

/** Checks members as `parseCluster` would in a file. */
export function checkMemberLists(members: Members, crypto: Crypto, source: string): void {
  checkMembers(check(fields(MEMBERS), members, source), crypto, source);
}

/** Checks what a change says of one member. The secret `key` of a new key that was spread into it is left out. */
export function parseMemberPart<Part extends keyof typeof MEMBER_PARTS>(
  part: Part,
  given: unknown,
): v.InferOutput<(typeof MEMBER_PARTS)[Part]> {
  const source = `The new ${part}`;
  if (typeof given !== 'object' || given === null) throw badConfig(source, 'it must be an object');
  const { key, ...document } = given as { key?: unknown };
  return check(MEMBER_PARTS[part], document, source);
}

/** Checks a key file, given as JSON text or parsed. `source` names it in messages. */
export function parseKey(input: unknown, source = 'The key file'): Key {
  const document = readDocument(input, source);
  if ('replicas' in document) {
    throw badConfig(
      source,
      'this is a cluster file. Give a key file, such as r0.key or client.key, as the key',
    );
  }
  return check(KEY, document, source);
}
