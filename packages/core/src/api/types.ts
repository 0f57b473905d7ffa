import type { StandardSchemaV1 } from '@standard-schema/spec';
import type { Cluster } from '../config/cluster.ts';
import type { XPaxosError } from '../errors.ts';
import type { AnyMachine } from '../machine/define-machine.ts';
import type { Hash } from '../ports.ts';
import type { FaultKind } from '../protocol/docket.ts';
import type { Membership } from './members/types.ts';
import type { Monitored } from './metrics-types.ts';

export interface CallOptions {
  /** How long to wait for the result. The default is 10 seconds. */
  readonly timeoutMs?: number | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface CommandOptions extends CallOptions {
  /** A repeat within `idWindow`, from any client, gets the first result or Rejection and changes nothing. */
  readonly id?: string | number | bigint | undefined;
}

export interface QueryOptions extends CallOptions {
  /** 'local' asks only the replica in this process, which may be behind, but not behind this handle's own calls. */
  readonly consistency?: 'linearizable' | 'local' | undefined;
}

/** `consistency` is that of the first value. */
export type WatchOptions = Omit<QueryOptions, 'timeoutMs'>;

type ArgumentOf<Handlers, Name extends keyof Handlers, Schemas> =
  Schemas extends Record<Name, infer Schema extends StandardSchemaV1>
    ? StandardSchemaV1.InferInput<Schema>
    : Handlers[Name] extends (state: never, ...rest: infer Rest) => unknown
      ? Rest extends []
        ? undefined
        : Rest[0]
      : never;

type ResultOf<Handler> = Handler extends (...all: never) => infer Result ? Result : never;

type Arguments<Argument, Options> = undefined extends Argument
  ? [argument?: Argument, options?: Options]
  : [argument: Argument, options?: Options];

export type Calls<Handlers, Schemas, Options> = [keyof Handlers] extends [never]
  ? Readonly<Record<string, (argument?: unknown, options?: Options) => Promise<unknown>>>
  : {
      readonly [Name in keyof Handlers]: (
        ...all: Arguments<ArgumentOf<Handlers, Name, Schemas>, Options>
      ) => Promise<ResultOf<Handlers[Name]>>;
    };

export type Watch<Queries, Schemas> = [keyof Queries] extends [never]
  ? (name: string, argument?: unknown, options?: WatchOptions) => AsyncIterableIterator<unknown>
  : <Name extends keyof Queries & string>(
      name: Name,
      ...all: Arguments<ArgumentOf<Queries, Name, Schemas>, WatchOptions>
    ) => AsyncIterableIterator<ResultOf<Queries[Name]>>;

export type Role = 'primary' | 'follower' | 'passive' | 'standby' | 'recovering' | 'unreachable';

export type { FaultKind };

export interface Fault {
  readonly replica: string;
  readonly kind: FaultKind;
  /** When the offence was. A later pardon voids it. */
  readonly epoch: number;
  readonly view: number;
  /** The proof, for `verifyEvidence`. */
  readonly evidence: string;
}

export interface MachineStatus {
  readonly name: string;
  /** The one in force where the replica has got to. Null before the log's first call, and during a load. */
  readonly version: number | null;
  /** The versions in its code, oldest first. */
  readonly holds: readonly number[];
  /** Those that it would run if it restarted now. A version that no replica needs may be dropped. */
  readonly needs: readonly number[];
}

export interface UpgradeOptions extends CallOptions {
  /** The version to switch to. The default is the newest that any replica holds. */
  readonly to?: number | undefined;
  /** The default is 60 seconds. */
  readonly timeoutMs?: number | undefined;
}

/** The two are equal if the cluster already ran that version. */
export interface Upgraded {
  readonly from: number;
  readonly to: number;
}

export interface ReplicaStatus {
  readonly id: string;
  readonly role: Role;
  /** These five are the replica's own word, and null if it is unreachable. */
  readonly epoch: number | null;
  readonly view: number | null;
  readonly applied: number | null;
  readonly head: Hash | null;
  readonly machine: MachineStatus | null;
  /** Why it is unreachable or takes no part. */
  readonly problem?: string;
}

export interface ClusterStatus {
  /** Whether an empty bundle, sent for this status, got its receipt. */
  readonly canCommit: boolean;
  /** The cause and the remedy, when it cannot commit. */
  readonly problem?: string;
  /** The number of times that the members have changed. */
  readonly epoch: number;
  /** The latest view known to have started in that epoch, or null. */
  readonly view: number | null;
  readonly primary: string | null;
  /** Only faults whose evidence this handle has checked. */
  readonly faults: readonly Fault[];
  readonly replicas: readonly ReplicaStatus[];
}

export interface ViewEvent {
  readonly epoch: number;
  readonly view: number;
  readonly primary: string;
  readonly group: readonly string[];
}

export interface ReceiptEvent {
  readonly kind: 'write' | 'read';
  readonly view: number;
  readonly position: number;
  readonly head: Hash;
  readonly signers: readonly string[];
}

export interface Events {
  /** The members have changed. This is the new cluster file. */
  members: Cluster;
  /** A view has started. */
  view: ViewEvent;
  /** A replica is proven faulty. */
  fault: Fault;
  /** This handle has checked the signatures on a batch of results. */
  receipt: ReceiptEvent;
}

export interface Handle extends AsyncDisposable {
  /** Resolves once the cluster has committed for this handle, and a replica has caught up to that point. */
  ready(options?: CallOptions): Promise<void>;
  /** Asks every replica. It waits 3 seconds by default, and resolves even if nobody answers. */
  status(options?: CallOptions): Promise<ClusterStatus>;
  /** Voids the evidence against a replica up to the present view. Needs an admin key. */
  pardon(replica: string, options?: CallOptions): Promise<void>;
  /** Reads and changes who is in the cluster. */
  readonly members: Membership;
  /** Returns a function that removes the listener. */
  on<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): () => void;
  /** Rejects the calls still waiting and releases everything. */
  close(): Promise<void>;
  /** Resolves when the handle has closed: with the reason if it stopped itself. */
  readonly closed: Promise<XPaxosError | undefined>;
}

export interface Client<Machine extends AnyMachine = AnyMachine> extends Handle {
  readonly commands: Calls<Machine['commands'], Machine['schemas'], CommandOptions>;
  readonly queries: Calls<Machine['queries'], Machine['schemas'], QueryOptions>;
  /** A query's value now, and again whenever it differs. A reader that is slow gets only the latest. */
  readonly watch: Watch<Machine['queries'], Machine['schemas']>;
  /** Switches every replica to a newer version of the machine, at one position. Needs an admin key. */
  upgrade(options?: UpgradeOptions): Promise<Upgraded>;
}

export interface Replica<Machine extends AnyMachine = AnyMachine> extends Client<Machine>, Monitored {
  readonly id: string;
}
