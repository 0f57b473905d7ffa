import { patch, violation, type Rule } from './rule.ts';

export const PAGES: readonly Rule[] = [
  {
    name: 'client-skips-page-check',
    patches: [patch('client/page-fetcher', 'this.options.verifier.crypto.hash(page) === hash', 'true')],
    scenario: ['pages', 'a reader refuses a false page under a true hash'],
    harm: /^AssertionError: the records that a reader gets: /,
  },
  {
    name: 'checkpoint-before-pages',
    patches: [patch('runtime/checkpoint-writer', 'yield* this.parts.pages.flush();', '')],
    scenario: ['pages', 'a lone log survives a crash at every write, though its pages are the slowest'],
    harm: /^Violation: no-stop: r0 stopped with DATA_CORRUPT: The page /,
  },
  {
    name: 'sweep-with-unknown-list',
    patches: [patch('runtime/chunk-store', 'if (this.postponed) return;', '')],
    scenario: ['pages', 'a replica whose log was set aside keeps its pages, which may be the only copies'],
    harm: /^Violation: (progress: a benign replica does not catch up|durability: )/,
  },
  {
    name: 'transfer-keeps-its-checkpoint',
    patches: [patch('protocol/checkpoints', '? isLatest', '? false')],
    scenario: ['pages', 'the transfer of a log follows new checkpoints under load'],
    harm: /^AssertionError: the checkpoints that pass before it is loaded: /,
  },
  {
    name: 'wait-for-lost-page',
    patches: [patch('runtime/page-repair', 'this.parts.blocked();', ';')],
    scenario: [
      'pages',
      'a replica that needs a page of ids that its peers have let go takes their checkpoint',
    ],
    harm: violation('progress'),
  },
];
