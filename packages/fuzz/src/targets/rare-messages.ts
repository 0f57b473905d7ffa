import { draftChange, makeEntry, makeSuccession, sealChange } from '@xpaxos/core/internal';
import { pardonText, toCertificate, Verifier } from '@xpaxos/core/internal';
import type { Claim, Evidence, Message, Statement } from '@xpaxos/core/internal';
import type { Traffic } from './traffic.ts';

/** The messages that a short run cannot be relied on to send, made from its own statements and keys. */
export function rareMessages({ world, messages }: Traffic): Message[] {
  const { crypto, cluster, roster, adminKey } = world;
  const { receipt } = messages.find((message) => message.type === 'reply')!;
  const { bundle } = messages.find((message) => message.type === 'request')!;
  const vote = receipt.statements[0]!;
  const hash = crypto.hash('another');
  const sign = (changes: Partial<Claim>, signer = vote.signer): Statement =>
    new Verifier(roster, crypto).sign(world.replicaKeys[signer]!, signer, { ...vote, ...changes });
  const report = { kind: 'REPORT', view: vote.view + 1, startView: vote.view } as const;
  const votes = toCertificate([0, 1].map((signer) => sign({ kind: 'CHECKPOINT' }, signer)));
  const evidence: Evidence[] = [
    { type: 'equivocation', signed: vote, other: sign({ head: hash }) },
    { type: 'omission', signed: sign({ ...report, position: 0 }), certificate: receipt },
    {
      type: 'contradiction',
      signed: sign({ ...report, head: hash }),
      certificate: receipt,
      head: hash,
      links: [],
    },
    {
      type: 'wrong-result',
      signed: sign({ digest: hash }),
      receipt,
      previous: undefined,
      steps: [{ head: hash, root: hash }],
    },
    { type: 'wrong-checkpoint', signed: sign({ kind: 'CHECKPOINT', digest: hash }), votes },
  ];
  const signature = adminKey.sign(pardonText(cluster.id, roster.epoch, 0, 1));
  const moved = cluster.replicas.map((replica) => ({ ...replica, address: `${replica.id}:2` }));
  const change = draftChange(roster, { replicas: moved, clients: cluster.clients.slice(1) });
  const entry = makeEntry(crypto, receipt, 1, [sealChange(change, cluster.id, adminKey, crypto)]);
  return [
    { type: 'epochs', successions: [makeSuccession(crypto, { entry, receipt, founding: undefined })] },
    { type: 'want-epochs', after: 0 },
    ...evidence.map((one): Message => ({ type: 'fault', evidence: one })),
    {
      type: 'faults',
      evidence,
      pardons: [{ epoch: 0, replica: 0, view: 1, admin: adminKey.publicKey, signature }],
    },
    { type: 'forward', bundle, tip: 1 },
    { type: 'want-reports', view: 2, reports: [{ signer: 0, digest: hash }] },
    { type: 'result-hashes', position: 1, hashes: [hash] },
    { type: 'read-failed', request: hash },
    { type: 'busy' },
    { type: 'probe', serial: 1, isWatched: true },
    {
      type: 'probe-answer',
      serial: 1,
      time: 1,
      syncMicroseconds: 1,
      position: 1,
      standing: 'fit',
      reaches: ['r1'],
    },
    { type: 'metrics-request' },
    { type: 'metrics', report: '{}' },
    { type: 'want-backup', id: 1, want: { type: 'entries', from: receipt, above: 0 } },
    { type: 'backup-part', id: 1, part: { type: 'chunk', chunk: bundle.body } },
  ];
}
