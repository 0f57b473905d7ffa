import type { Cluster, Crypto, Signer } from '@xpaxos/core';
import { bundleText, NO_RESULTS, Roster, Verifier } from '@xpaxos/core/internal';
import type { Bundle, RuntimeOptions, SparingCrypto, Stack, Stepper, Verified } from '@xpaxos/core/internal';
import { PaxosReplica } from './paxos/replica.ts';
import { PbftReplica } from './pbft/replica.ts';
import { BaselineClient } from './shared/client.ts';
import { Envelopes } from './shared/envelopes.ts';
import { Macs } from './shared/macs.ts';
import { BaselineRuntime } from './shared/runtime.ts';
import { Seat } from './shared/seat.ts';
import { BaselineState } from './shared/stance.ts';
import { unsignedAs } from './shared/unsigned.ts';
import { ZyzzyvaReplica } from './zyzzyva/replica.ts';

interface Design {
  /** Whether it expects liars, and so needs 3t+1 replicas, MACs and digests. */
  readonly isByzantine: boolean;
  readonly Replica: new (seat: Seat, options: RuntimeOptions) => Stepper;
  readonly answersNeeded: (roster: Roster) => number;
}

const DESIGNS = {
  paxos: { isByzantine: false, Replica: PaxosReplica, answersNeeded: () => 1 },
  pbft: { isByzantine: true, Replica: PbftReplica, answersNeeded: ({ t }) => t + 1 },
  zyzzyva: { isByzantine: true, Replica: ZyzzyvaReplica, answersNeeded: ({ n }) => n },
} satisfies Record<string, Design>;

export type BaselineName = keyof typeof DESIGNS;

function replicasPerFault({ isByzantine }: Design): number {
  return isByzantine ? 3 : 2;
}

export function replicasFor(name: BaselineName, t: number): number {
  return replicasPerFault(DESIGNS[name]) * t + 1;
}

/** Every replica takes its turn as leader, and all belong to every view. */
function rosterOf(design: Design, cluster: Cluster, crypto: Crypto): Roster {
  const n = cluster.replicas.length;
  const groups = cluster.replicas.map((_, primary) => {
    const members = cluster.replicas.map((_, offset) => (primary + offset) % n);
    return { primary, followers: members.slice(1), members, passives: [] };
  });
  return new Roster(cluster, crypto, { t: Math.floor((n - 1) / replicasPerFault(design)), groups });
}

/** Two quorums share a replica, and among liars a correct one. */
function quorumOf({ isByzantine }: Design, { n, t }: Roster): number {
  return Math.floor((isByzantine ? n + t : n) / 2) + 1;
}

class MacVerifier extends Verifier {
  readonly macs: Macs;

  constructor(roster: Roster, crypto: Crypto, macs: Macs) {
    super(roster, crypto);
    this.macs = macs;
  }

  override bundle(bundle: Bundle): bundle is Verified<Bundle> {
    const text = bundleText(this.roster.cluster.id, bundle.digest);
    return this.isAdmissible(bundle) && this.macs.isFrom(bundle.contents.key, text, bundle.signature);
  }
}

function macsOf(verifier: Verifier): Macs | undefined {
  return verifier instanceof MacVerifier ? verifier.macs : undefined;
}

export function envelopesOf(verifier: Verifier): Envelopes {
  return new Envelopes(verifier.crypto, macsOf(verifier));
}

/** A baseline, to run in place of XPaxos. The keys of its MACs follow from `secret`, which all its members get. */
export function baseline(name: BaselineName, secret: string): Stack {
  const design: Design = DESIGNS[name];
  return {
    verifier(cluster, crypto, key) {
      const roster = rosterOf(design, cluster, crypto);
      const sparing: SparingCrypto = { ...crypto, forResults: { ...crypto, hash: () => NO_RESULTS } };
      if (design.isByzantine) return new MacVerifier(roster, sparing, new Macs(roster, crypto, secret, key));
      const trusting: SparingCrypto = {
        ...sparing,
        verify: () => true,
        nameBundle: (header) => crypto.hash(header),
      };
      return new Verifier(roster, trusting);
    },
    emptyState: (crypto) => new BaselineState(crypto),
    replica(given) {
      const { verifier, signer } = given;
      const options = design.isByzantine ? given : { ...given, signer: unsignedAs(signer) };
      const seat = new Seat(options, envelopesOf(verifier), quorumOf(design, verifier.roster));
      return new BaselineRuntime(options, new design.Replica(seat, options), seat, !design.isByzantine);
    },
    client(options) {
      const {
        verifier,
        signer: { publicKey },
      } = options;
      const macs = macsOf(verifier);
      const signer: Signer = macs
        ? { publicKey, sign: (text) => macs.forBundle(text) }
        : unsignedAs(options.signer);
      return new BaselineClient(
        { ...options, signer },
        envelopesOf(verifier),
        design.answersNeeded(verifier.roster),
      );
    },
  };
}
