import type { PublicKey } from '../ports.ts';

/** `Partial`, with `undefined` allowed under `exactOptionalPropertyTypes` too. */
export type Optional<Fields> = { readonly [Name in keyof Fields]?: Fields[Name] | undefined };

export interface ReplicaConfig {
  readonly id: string;
  /** `host:port`, with an IPv6 host in brackets. */
  readonly address: string;
  readonly publicKey: PublicKey;
  /**
   * Links to this replica are TLS if this is set: to the SHA-256 of the certificate in its key file, or to
   * `supplied` if it only ever shows one of the user's.
   */
  readonly certificate?: string | undefined;
  /** It holds the log and casts no vote. Such replicas come last. */
  readonly standby?: boolean | undefined;
}

export interface ClientConfig {
  readonly id: string;
  readonly role: 'client' | 'admin' | 'read-only';
  readonly publicKey: PublicKey;
}

/** A log lets go of its oldest records once either limit allows it. */
export interface Retention {
  /** The newest records up to this size are kept. */
  readonly bytes?: number | undefined;
  /** Records up to this age are kept. */
  readonly ms?: number | undefined;
}

export interface Settings {
  /** Δ: the time within which correct replicas reach each other, processing and disk included. */
  readonly deltaMs: number;
  /** How far apart the replicas' clocks may be. */
  readonly skewMs: number;
  /** The most that may be in flight at once, and so the most that a view change must send within Δ. */
  readonly windowBytes: number;
  /** The largest encoded call or result. */
  readonly maxOperationBytes: number;
  /** The least log between two checkpoints. A large state stretches it. */
  readonly checkpointBytes: number;
  /** For how many milliseconds the `id` of a call is remembered. */
  readonly idWindow: number;
  readonly retain: Retention;
  /** Whether the keys of replicas may issue commands. */
  readonly replicaCommands: boolean;
}

export interface Members {
  readonly replicas: readonly ReplicaConfig[];
  readonly clients: readonly ClientConfig[];
}

/** The members that founded a cluster, and the signed changes since. */
export interface History extends Members {
  readonly changes: readonly string[];
}

/** A checked cluster file, with its defaults filled in. */
export interface Cluster extends Settings, Members {
  readonly version: 1;
  /** 32 lower-case hex digits. */
  readonly id: string;
  /** 1 unless the cluster was restored from a backup. */
  readonly generation?: number | undefined;
  readonly history?: History | undefined;
  /** Whether links to replicas without a `certificate` may leave loopback. */
  readonly allowPlaintext?: boolean | undefined;
}

/** A checked key file. */
export interface Key {
  readonly version: 1;
  /** The 32-byte Ed25519 seed, in lower-case hex. */
  readonly secretKey: string;
  /** A replica's pinned certificate and its private key, in PEM. */
  readonly tls?: { readonly cert: string; readonly key: string };
}

export const DEFAULT_SETTINGS: Settings = {
  deltaMs: 250,
  skewMs: 5000,
  windowBytes: 6 * 2 ** 20,
  maxOperationBytes: 5 * 2 ** 20,
  checkpointBytes: 32 * 2 ** 20,
  idWindow: 24 * 3600 * 1000,
  retain: {},
  replicaCommands: true,
};

/** Finding the one live group can take C(n, t+1) views: 6,435 at this size. */
export const MAX_REPLICAS = 15;
/** With those that stand by. */
export const MAX_PEERS = 2 * MAX_REPLICAS;
export const MAX_CLIENTS = 4096;

/** Ids appear in signed text, log lines and file names. */
export const ID_FORM = /^[a-z0-9][\w.-]{0,39}$/i;
export const CERTIFICATE_FORM = /^([0-9a-f]{64}|supplied)$/;

export function isAddress(address: string): boolean {
  return /^([\w.-]{1,253}|\[[0-9a-f:.]+\]):[1-9]\d{0,4}$/.test(address) && URL.canParse(`ws://${address}`);
}

/** By how much the window must exceed the largest operation, for the bundle and entry around it. */
export const WINDOW_HEADROOM_BYTES = 16 * 1024;
