import { MAX_CLIENTS, MAX_PEERS, type ClientConfig, type ReplicaConfig } from '../config/cluster.ts';
import { count, hex, list, mapped, oneOf, optional, struct, text, type Codec, type TypeOf } from './codec.ts';

const id = text(40);

const replica: Codec<ReplicaConfig> = mapped(
  struct({ id, address: text(300), publicKey: hex(64), certificate: optional(text(64)) }),
  ({ certificate, ...rest }): ReplicaConfig => (certificate === undefined ? rest : { ...rest, certificate }),
  ({ id, address, publicKey, certificate }) => ({ id, address, publicKey, certificate }),
);

const client: Codec<ClientConfig> = struct({
  id,
  role: oneOf('client', 'admin', 'read-only'),
  publicKey: hex(64),
});

const seat = struct({
  /** The index that its key had before, if it had one. */
  from: optional(count),
  /** Only if it is new or differs, so that an address which one file gives in its own way stays. */
  config: optional(replica),
});

/** Who is in the next epoch. An admin signs it, as the body of a bundle. */
export const change = struct({
  /** The epoch that it ends, so that it cannot be replayed in another. */
  epoch: count,
  /** So many of the first seats vote, and the rest stand by. */
  voters: count,
  seats: list(seat, MAX_PEERS),
  added: list(client, MAX_CLIENTS),
  revoked: list(hex(64), MAX_CLIENTS),
});

export type Change = TypeOf<typeof change>;
