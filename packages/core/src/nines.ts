import { XPaxosError } from './errors.ts';

/** Chances are in nines: 3 means 0.999. Faults are independent. */
export interface NinesOptions {
  /** The faults that the cluster is sized for: 2t+1 replicas under CFT and XFT, 3t+1 under BFT. */
  readonly t: number;
  /** That a replica is not Byzantine. */
  readonly benign: number;
  /** That it is neither Byzantine nor crashed, so at most `benign`. */
  readonly correct: number;
  /** That it is not partitioned. */
  readonly synchrony: number;
}

export type NinesByModel = Readonly<Record<'cft' | 'xft' | 'bft', number>>;

export interface Nines {
  readonly consistency: NinesByModel;
  readonly availability: NinesByModel;
}

const LIMITS = { t: 100, benign: 30, correct: 30, synchrony: 30 } as const;

function check(options: NinesOptions): void {
  for (const [name, most] of Object.entries(LIMITS)) {
    const value = (options as NinesOptions | undefined)?.[name as keyof NinesOptions];
    if (value === undefined || !Number.isInteger(value) || value < 1 || value > most) {
      const unit = name === 't' ? '' : ', counted in nines: 3 means 0.999';
      throw new XPaxosError('BAD_CONFIG', `${name} must be a whole number from 1 to ${most}${unit}.`);
    }
  }
  if (options.correct > options.benign) {
    throw new XPaxosError(
      'BAD_CONFIG',
      `correct (${options.correct}) cannot exceed benign (${options.benign}): every correct replica is benign.`,
    );
  }
}

/** The chance that at least `least` of `n` replicas are in one state, and the rest in another. */
function atLeast(least: number, n: number, inState: bigint, inOther: bigint): bigint {
  let sum = 0n;
  let ways = 1n;
  for (let rest = 0; rest <= n - least; rest++) {
    sum += ways * inState ** BigInt(n - rest) * inOther ** BigInt(rest);
    ways = (ways * BigInt(n - rest)) / BigInt(rest + 1);
  }
  return sum;
}

/** The nines of consistency and of availability under crash, cross and Byzantine fault tolerance. */
export function nines(options: NinesOptions): Nines {
  check(options);
  const { t } = options;
  const majorityN = 2 * t + 1;
  const bftN = 3 * t + 1;

  // A double cannot hold 1 − 10⁻²², so one replica's chances are integers over `one`, and those of n over oneⁿ.
  const digits = options.benign + options.synchrony;
  const one = 10n ** BigInt(digits);
  const chance = (count: number): bigint => one - one / 10n ** BigInt(count);
  const count = (n: number, success: bigint): number =>
    digits * n - String(one ** BigInt(n) - success - 1n).length;

  const benign = chance(options.benign);
  const available = (chance(options.correct) * chance(options.synchrony)) / one;
  const allBenign = benign ** BigInt(majorityN);
  const majority = atLeast(t + 1, majorityN, available, one - available);
  const majorityAndAllBenign = atLeast(t + 1, majorityN, available, benign - available);
  return {
    consistency: {
      cft: count(majorityN, allBenign),
      xft: count(majorityN, allBenign + majority - majorityAndAllBenign),
      bft: count(bftN, atLeast(majorityN, bftN, benign, one - benign)),
    },
    availability: {
      cft: count(majorityN, majorityAndAllBenign),
      xft: count(majorityN, majority),
      bft: count(bftN, atLeast(majorityN, bftN, available, one - available)),
    },
  };
}
