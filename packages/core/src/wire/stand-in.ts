/** Only the proxy of a stand-in answers to this key. */
export const STAND_IN = Symbol('stand-in');

/** What is behind a proxy that looks like an array, a plain object, a Map or a Set. */
export interface StandIn {
  readonly proxy: object;
  /** Its tag and then its contents, for a reader that changes and keeps none of them. */
  tagged(): unknown[];
}

export function standInBehind(value: object): StandIn | undefined {
  const standIn = (value as { [STAND_IN]?: StandIn })[STAND_IN];
  return standIn?.proxy === value ? standIn : undefined;
}
