import type { XPaxosError } from '../errors.ts';
import type { AnyMachine } from '../machine/define-machine.ts';
import type { Hash } from '../ports.ts';
import type { FaultKind } from '../protocol/docket.ts';

export interface CallOptions {
  /** How long to wait for the result. The default is 10 seconds. */
  readonly timeoutMs?: number;
  readonly signal?: AbortSignal;
}

type Call<Handler> = Handler extends (state: never, ...rest: infer Rest) => infer Result
  ? Rest extends []
    ? (argument?: undefined, options?: CallOptions) => Promise<Result>
    : undefined extends Rest[0]
      ? (argument?: Rest[0], options?: CallOptions) => Promise<Result>
      : (argument: Rest[0], options?: CallOptions) => Promise<Result>
  : never;

type UntypedCalls = Readonly<Record<string, (argument?: unknown, options?: CallOptions) => Promise<unknown>>>;

export type Calls<Handlers> = [keyof Handlers] extends [never]
  ? UntypedCalls
  : { readonly [Name in keyof Handlers]: Call<Handlers[Name]> };

export type Role = 'primary' | 'follower' | 'passive' | 'recovering' | 'unreachable';

export type { FaultKind };

export interface Fault {
  readonly replica: string;
  readonly kind: FaultKind;
  /** The view of the offence. A pardon up to this view voids it. */
  readonly view: number;
  /** The proof, for `verifyEvidence`. */
  readonly evidence: string;
}

export interface ReplicaStatus {
  readonly id: string;
  readonly role: Role;
  /** These three are the replica's own word, and null if it is unreachable. */
  readonly view: number | null;
  readonly applied: number | null;
  readonly head: Hash | null;
  /** Why it is unreachable or takes no part. */
  readonly problem?: string;
}

export interface ClusterStatus {
  /** Whether an empty bundle, sent for this status, got its receipt. */
  readonly canCommit: boolean;
  /** The cause and the remedy, when it cannot commit. */
  readonly problem?: string;
  /** The latest view known to have started, or null. */
  readonly view: number | null;
  readonly primary: string | null;
  /** Only faults whose evidence this handle has checked. */
  readonly faults: readonly Fault[];
  readonly replicas: readonly ReplicaStatus[];
}

export interface ViewEvent {
  readonly view: number;
  readonly primary: string;
  readonly group: readonly string[];
}

export interface Events {
  /** A view has started. */
  view: ViewEvent;
  /** A replica is proven faulty. */
  fault: Fault;
}

export interface Client<Machine extends AnyMachine = AnyMachine> extends AsyncDisposable {
  readonly commands: Calls<Machine['commands']>;
  readonly queries: Calls<Machine['queries']>;
  /** Resolves once the cluster has committed for this handle, and a replica has caught up to that point. */
  ready(options?: CallOptions): Promise<void>;
  /** Asks every replica. It waits 3 seconds by default, and resolves even if nobody answers. */
  status(options?: Pick<CallOptions, 'timeoutMs'>): Promise<ClusterStatus>;
  /** Voids the evidence against a replica up to the present view. Needs an admin key. */
  pardon(replica: string, options?: Pick<CallOptions, 'timeoutMs'>): Promise<void>;
  /** Returns a function that removes the listener. */
  on<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): () => void;
  /** Rejects the calls still waiting and releases everything. */
  close(): Promise<void>;
  /** Resolves when the handle has closed: with the reason if it stopped itself. */
  readonly closed: Promise<XPaxosError | undefined>;
}

export interface Replica<Machine extends AnyMachine = AnyMachine> extends Client<Machine> {
  readonly id: string;
}
