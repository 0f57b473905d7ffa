import type { Random } from '../../../sim/src/world/random.ts';

export interface Outcome {
  readonly isPastFirstCheck: boolean;
  /** How the input fared, from a small vocabulary. An input with a new label joins the corpus. */
  readonly label: string;
}

/** Inputs are plain data and hold all that `run` needs, so that a saved one outlives the corpus. */
export interface Target<Input = unknown> {
  corpus(random: Random, isQuick: boolean): Input[] | Promise<Input[]>;
  mutate(input: Input, corpus: readonly Input[], random: Random): Input;
  /** Throws unless the code under test did as documented. */
  run(input: Input, scratch: string): Outcome | Promise<Outcome>;
}
