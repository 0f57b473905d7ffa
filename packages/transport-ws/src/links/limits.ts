/** Links between replicas count against none of these. */
export interface ConnectionLimits {
  /** How many connections may be waiting to prove their key. The default is 1,024. */
  readonly maxHandshakes: number;
  /** How many clients may be connected. The default is 4,096. */
  readonly maxClients: number;
  /** How many of them may share one key. The default is 1,024. */
  readonly maxClientsPerKey: number;
}

export const DEFAULT_LIMITS: ConnectionLimits = {
  maxHandshakes: 1024,
  maxClients: 4096,
  maxClientsPerKey: 1024,
};
