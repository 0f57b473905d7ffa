import type { Crypto, Key } from '@xpaxos/core';
import { decodeMessage, encodeMessage, type Verifier } from '@xpaxos/core/internal';
import { Random } from '@xpaxos/sim/world/random';
import { offByOne, REWRITES, type LieName, type Means, type Rewrite } from './lies.ts';

/** Stands between a replica and the world. It changes nothing until it is given a lie, and never stops after. */
export class Liar {
  private readonly means: Omit<Means, 'random'>;
  private readonly onLie: (lie: LieName) => void;
  private lie: LieName | undefined;
  private rewrite: Rewrite | undefined;

  /** `verifier` gives that of the replica's present epoch. */
  constructor(
    { crypto, key }: { crypto: Crypto; key: Key },
    verifier: () => Verifier,
    onLie: (lie: LieName) => void,
  ) {
    const signer = crypto.signer(key.secretKey);
    const self = (): number => verifier().roster.indexOf(signer.publicKey)!;
    this.means = { crypto, self, sign: (claim) => verifier().sign(signer, self(), claim) };
    this.onLie = onLie;
  }

  tell(lie: LieName, seed: number): void {
    this.lie = lie;
    this.rewrite =
      lie === 'wrong results' ? undefined : REWRITES[lie]({ ...this.means, random: new Random(seed) });
  }

  result(found: string): string {
    if (this.lie !== 'wrong results') return found;
    this.onLie(this.lie);
    return offByOne(found);
  }

  frames(frame: Uint8Array, to: number | undefined): readonly Uint8Array[] {
    const lies = this.rewrite?.(decodeMessage(frame, this.means.crypto)!, to);
    if (!lies) return [frame];
    this.onLie(this.lie!);
    return lies.map((lie) => encodeMessage(lie));
  }
}
