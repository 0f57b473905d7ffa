import { makeManifest, toCertificate } from '@xpaxos/core/internal';
import { flipped } from './damage.ts';
import { claim } from './forgeries.ts';
import type { Lie } from './plot.ts';

/** Lies about checkpoints. */
export const CHECKPOINT_LIES = {
  'false chunks': {
    needs: 'view change',
    tell(plot) {
      plot.rewrite('chunk', (message) => {
        const { chunk } = message;
        return plot.random.pick([
          [],
          [{ ...message, chunk: undefined }],
          [{ ...message, chunk: chunk && flipped(plot, chunk) }],
        ]);
      });
    },
  },

  'false checkpoints': {
    needs: 'view change',
    tell(plot) {
      const { gang, random, sim } = plot;
      plot.rewrite('statement', ({ statement }) =>
        statement.kind === 'CHECKPOINT'
          ? [{ type: 'statement', statement: gang.alter(statement, { digest: random.hex(32) }) }]
          : undefined,
      );
      plot.every(0.3, 2, () => {
        const { liar } = plot;
        const stable = liar.state?.checkpoint;
        if (!stable) return;
        const position = random.pick([stable.manifest.position + 1, 10 ** 14]);
        const manifest = makeManifest(sim.world.crypto, { ...stable.manifest, position });
        const signers = random.pick([
          stable.votes.statements.map(({ signer }) => signer),
          sim.replicas.map(() => liar.replica),
        ]);
        const vote = claim('CHECKPOINT', 1, manifest, manifest.digest);
        const forged = { manifest, votes: toCertificate(signers.map((signer) => gang.sign(signer, vote))) };
        plot.send(liar, sim.benign, {
          type: 'checkpoint',
          checkpoint: random.pick([forged, stable]),
          isNeeded: true,
        });
      });
    },
  },
} satisfies Record<string, Lie>;
