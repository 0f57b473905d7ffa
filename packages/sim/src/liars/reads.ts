import { isRead, ResultKind, type MessageOf } from '@xpaxos/core/internal';
import { flipped } from './damage.ts';
import { claim, splice } from './forgeries.ts';
import { forgeRead, Lure } from './lure.ts';
import type { Lie } from './plot.ts';

/** Lies to readers. */
export const READ_LIES = {
  'reads at an old position': {
    needs: 'primary',
    tell(plot) {
      new Lure(plot, () => {
        const { state } = plot.liar;
        return (
          state && { view: state.view, position: Math.max(0, state.tip.position - plot.random.integer(1, 3)) }
        );
      });
      plot.overhear('read', () => []);
    },
  },

  'reads before NEW-VIEW': {
    needs: 'primary',
    tell(plot) {
      new Lure(plot, () => {
        const behind = plot.any(
          plot.sim.benign.filter(({ state }) => state && state.receipt?.view !== state.view),
        );
        return behind && { view: behind.state!.view, position: behind.runtime!.appliedPosition };
      });
      // As a follower it starves the passive replica, which is the follower of its own view next.
      plot.rewrite('entries', ({ receipt }) => receipt && []);
      plot.rewrite('prepare', ({ entry }) => (entry.bundles.length === 0 ? [] : undefined));
    },
  },

  'an old view kept alive for reads': {
    needs: 'ex-primary',
    tell(plot) {
      const { sim, gang } = plot;
      new Lure(plot, () =>
        gang.receipts.findLast(
          ({ view }) => view < sim.view && gang.has(sim.world.roster.group(view).primary),
        ),
      );
      plot.rewrite('view-started', () => []);
    },
  },

  'withheld or false read-results': {
    needs: 'member',
    tell(plot) {
      const { gang, random } = plot;
      plot.rewrite('read-result', (message) => {
        const { statement, serial } = message;
        const changes = random.pick([
          { digest: random.hex(32) },
          { head: random.hex(32) },
          { position: statement.position + 1 },
        ]);
        const lie = { ...message, statement: gang.alter(statement, changes) };
        return random.pick([[], [lie], [message, lie], [{ ...message, serial: serial + 1 }]]);
      });
    },
  },

  'replayed or forged read replies': {
    needs: 'primary',
    tell(plot) {
      const { sim, random } = plot;
      const given: MessageOf<'reply'>[] = [];
      plot.rewrite('reply', (reply) => {
        if (isRead(reply)) given.push(reply);
        return undefined;
      });
      plot.overhear('read', ({ request }, reader, to) => {
        const old = plot.any(given);
        if (!old) return undefined;
        const wrong = [ResultKind.returned, 'a wrong result'];
        const { reply, digest } = forgeRead(sim.world.crypto, sim.machine, request, wrong, old.receipt.head);
        const forged = {
          ...reply,
          receipt: splice(plot, claim('READ', old.receipt.view, old.receipt, digest)),
        };
        plot.send(to, [reader], random.pick([old, { ...old, bundle: request.digest }, forged]));
        return undefined;
      });
    },
  },

  'ignored reads': {
    needs: 'primary',
    tell(plot) {
      const isRefused = plot.random.chance(0.5);
      plot.overhear('read', ({ request }, reader, to) => {
        if (isRefused) plot.send(to, [reader], { type: 'read-failed', request: request.digest });
        return [];
      });
    },
  },

  'false pages': {
    needs: 'nothing',
    tell(plot) {
      plot.rewrite('page', (message) => {
        const { page } = message;
        return plot.random.pick([
          [],
          [{ ...message, page: undefined }],
          [{ ...message, page: page && flipped(plot, page) }],
        ]);
      });
    },
  },

  'false or withheld news': {
    needs: 'nothing',
    tell(plot) {
      const { random } = plot;
      plot.overhear('want-news', ({ above }, reader, to) => {
        const position = random.pick([0, above + 1, Number.MAX_SAFE_INTEGER]);
        if (random.chance(0.7)) plot.send(to, [reader], { type: 'news', position });
        return [];
      });
    },
  },
} satisfies Record<string, Lie>;
