import type { Cluster } from '../config/cluster.ts';
import { rosterOf } from '../config/history.ts';
import { XPaxosError } from '../errors.ts';
import type { Crypto, Storage } from '../ports.ts';
import { proves } from '../protocol/check-evidence.ts';
import type { DurableState } from '../protocol/durable-state.ts';
import type { StoredEntry } from '../protocol/log.ts';
import { checkIdentity } from '../runtime/identity.ts';
import { Journal } from '../runtime/journal.ts';
import type { Entry } from '../wire/entry.ts';
import { Verifier } from '../wire/verifier.ts';
import { damaged, linked, verifierOf, type LinkedCopy } from './copy.ts';
import { settled } from './task.ts';

const READ_WEIGHT = 2 * 2 ** 20;

/** Names the first thing in `state` that lacks the signatures which it needs. */
function unsignedIn(state: DurableState, latest: Verifier): string | undefined {
  const verifier = latest.at(state.epoch);
  if (!verifier) return 'changes of members';
  const { start, certificate, receipt, checkpoint, suspects, tail, docket } = state;
  const isSigned = {
    'start of a view': !start || verifier.start(start),
    certificate: !certificate || verifier.certificate(certificate),
    receipt: !receipt || verifierOf(latest, receipt)?.receipt(receipt),
    checkpoint: !checkpoint || latest.checkpoint(checkpoint),
    view: suspects.every((suspect) => verifier.statement(suspect)),
    'last entries': tail.every((item) => verifier.prepared(item, state.startView)),
    evidence: docket.evidence.every((item) => proves(latest, item)),
    pardons: docket.pardons.every((pardon) => latest.pardon(pardon)),
  };
  return Object.entries(isSigned).find(([, verdict]) => !verdict)?.[0];
}

async function* entriesIn({ state: { log }, cache, storage }: Journal): AsyncGenerator<Entry> {
  for (let position = log.floor.position + 1; position <= log.length;) {
    const wanted: StoredEntry[] = [];
    for (let weight = 0; position <= log.length && weight < READ_WEIGHT; position++) {
      wanted.push(log.at(position)!);
      weight += wanted.at(-1)!.weight;
    }
    const entries = await settled<Entry[]>((done) => {
      cache.onFailure = done;
      cache.load(wanted, done);
    });
    const lost = wanted[entries.length];
    if (lost) throw damaged(storage, `entry ${lost.position} cannot be read`);
    yield* entries;
  }
}

/** Reads a replica's storage, which the caller closes. It checks all but the chunks. */
export async function openData(storage: Storage, cluster: Cluster, crypto: Crypto): Promise<LinkedCopy> {
  const filed = new Verifier(rosterOf(cluster, crypto), crypto);
  const { fingerprint } = filed.roster;
  const journal = new Journal(storage, crypto, cluster.windowBytes);
  await storage.open((record, extent) => {
    const stored = journal.replay(record, extent);
    if (stored) checkIdentity(stored, { ...stored, cluster: cluster.id, fingerprint }, storage.name);
  });
  journal.endReplay();
  const { state } = journal;
  const { identity, checkpoint, receipt } = state;
  if (!identity) throw new XPaxosError('DATA_CORRUPT', `${storage.name} holds no records at all.`);
  const verifier = filed.follow(state.successions);
  const unsigned = unsignedIn(state, verifier);
  if (unsigned !== undefined) throw damaged(storage, `the signatures on its ${unsigned} do not hold`);
  return linked({
    name: storage.name,
    replica: identity.replica,
    verifier,
    machine: identity.machine.name,
    checkpoint,
    receipt,
    chunks: storage,
    otherChunks: [],
    entries: () => entriesIn(journal),
  });
}
