import { defineMachine } from '@xpaxos/core';
import type { Call } from './history.ts';
import { Violation } from './violation.ts';

const NO_TOKEN = -1;

/**
 * Arguments and results are two numbers and some padding, as text, which is the cheapest to carry and compare.
 * An argument holds a token that no other call uses, and how much padding to answer with.
 * A result holds what the call found: the length of the chain, and its last token.
 */
export function pair(first: number, second: number, paddingBytes = 0): string {
  return `${first} ${second} ${'.'.repeat(paddingBytes)}`;
}

export function numbersOf(text: unknown): [number, number] {
  const [first, second] = (text as string).split(' ', 2);
  return [Number(first), Number(second)];
}

/** Each answer names its own place in the order, so judging a history needs no search. */
export const chain = defineMachine({
  name: 'chain',
  initial: () => ({ length: 0, last: NO_TOKEN }),
  commands: {
    append(state, argument: string): string {
      const [token, answerBytes] = numbersOf(argument);
      const found = pair(state.length++, state.last, answerBytes);
      state.last = token;
      return found;
    },
  },
  queries: {
    read: (state, argument: string): string => pair(state.length, state.last, numbersOf(argument)[1]),
  },
});

/** A call and its place. Appends take whole places, and a read lies half a place after the append that it saw. */
interface Placed {
  readonly call: Call;
  readonly place: number;
}

function broken(detail: string): Violation {
  return new Violation('linearizability', detail);
}

function hasResult(call: Call): boolean {
  return call.settledAt !== undefined && !call.error;
}

/** The append at each place that some answer shows. */
function findAppends(answered: readonly Call[], appends: readonly Call[]): Map<number, Call> | Violation {
  const byToken = new Map(appends.map((call) => [numbersOf(call.argument)[0], call]));
  const byPlace = new Map<number, Call>();
  const places = new Map<Call, number>();
  for (const witness of answered) {
    const [length, last] = numbersOf(witness.value);
    const shown: [number, Call | undefined][] =
      length === 0 && last === NO_TOKEN ? [] : [[length, byToken.get(last)]];
    if (witness.kind === 'command') shown.push([length + 1, witness]);
    for (const [place, call] of shown) {
      if (!call || place < 1) return broken(`call ${witness.id} saw an append that cannot have happened`);
      const rival = byPlace.get(place) ?? call;
      if (rival !== call) return broken(`calls ${rival.id} and ${call.id} both took place ${place}`);
      if ((places.get(call) ?? place) !== place) return broken(`call ${call.id} took two places`);
      byPlace.set(place, call);
      places.set(call, place);
    }
  }
  return byPlace;
}

/** The places that no answer shows go to the unanswered appends, earliest first: no other choice could do better. */
function fillGaps(byPlace: Map<number, Call>, appends: readonly Call[]): Violation | undefined {
  const shown = new Set(byPlace.values());
  const spare = appends.filter((call) => !shown.has(call)).reverse();
  const length = [...byPlace.keys()].reduce((a, b) => Math.max(a, b), 0);
  for (let place = 1; place <= length; place++) {
    const call = byPlace.get(place) ?? spare.pop();
    if (!call) return broken(`no call can have taken place ${place}`);
    byPlace.set(place, call);
  }
  return undefined;
}

function findInversion(placed: readonly Placed[]): Violation | undefined {
  let latest: Call | undefined;
  // Reads of one place may go in any order, so they go in the order that they were made.
  for (const { call } of placed.toSorted((a, b) => a.place - b.place || a.call.id - b.call.id)) {
    if (latest && hasResult(call) && call.settledAt! < latest.invokedAt) {
      return broken(`call ${call.id} was answered before call ${latest.id} was made, but must come after it`);
    }
    if (!latest || call.invokedAt > latest.invokedAt) latest = call;
  }
  return undefined;
}

/** Whether a history of `chain` is linearizable. It takes the callers' word alone, and no replica's. */
export function checkChain(calls: readonly Call[]): Violation | undefined {
  const answered = calls.filter(hasResult);
  const appends = calls.filter(({ kind, error }) => kind === 'command' && error?.outcome !== 'not-applied');
  const byPlace = findAppends(answered, appends);
  if (byPlace instanceof Violation) return byPlace;
  const reads = answered
    .filter(({ kind }) => kind === 'query')
    .map((call) => ({ call, place: numbersOf(call.value)[0] + 0.5 }));
  return (
    fillGaps(byPlace, appends) ??
    findInversion([...reads, ...[...byPlace].map(([place, call]) => ({ call, place }))])
  );
}
