// For the simulator, the benchmark and tests. None of this is public API.
export { toFault } from './api/faults.ts';
export { ClientCore } from './client/client-core.ts';
export { RemoteClient } from './client/remote-client.ts';
export { proposeChange } from './client/proposal.ts';
export { draftChange } from './config/draft-change.ts';
export { rosterOf } from './config/history.ts';
export { Roster } from './config/roster.ts';
export { isRejection } from './errors.ts';
export { Executor, type Execution } from './machine/executor.ts';
export {
  decodeResults,
  encodeOperation,
  encodeResult,
  OperationKind,
  ResultKind,
} from './machine/operations.ts';
export { withSchemasApplied } from './machine/schemas.ts';
export { proves } from './protocol/check-evidence.ts';
export { dateOf, kindOf } from './protocol/docket.ts';
export type { Notice } from './protocol/effects.ts';
export { listGroups, type ReplicaIndex } from './protocol/groups.ts';
export { identify, resumeEpoch } from './runtime/identity.ts';
export { Journal } from './runtime/journal.ts';
export { ReplicaRuntime } from './runtime/replica-runtime.ts';
export type { Change } from './wire/change.ts';
export { sealBundle, sealChange, type Bundle, type BundleContents } from './wire/bundle.ts';
export { makeEntry, parentOf, type Entry } from './wire/entry.ts';
export { pardonText, type Evidence, type Pardon } from './wire/evidence.ts';
export { decodeMessage, encodeMessage, type Message, type MessageOf } from './wire/messages.ts';
export { pack, unpack } from './wire/msgpack.ts';
export { decodeRecord, type LogRecord } from './wire/records.ts';
export { baseOf, endOf, makeReport, type Prepared, type Report, type ReportContents } from './wire/report.ts';
export { foundingHead, NONE, toCertificate } from './wire/statement.ts';
export type {
  Certificate,
  Claim,
  Point,
  Receipt,
  Start,
  Statement,
  StatementKind,
} from './wire/statement.ts';
export { decodeValue, encodeValue } from './wire/values.ts';
export { makeSuccession, type Succession } from './wire/succession.ts';
export { Verifier } from './wire/verifier.ts';
export { WINDOW_HEADROOM_BYTES } from './config/cluster.ts';
export type { Reason } from './protocol/suspicion.ts';
export { leafHash, rootOf, runningHash } from './wire/results.ts';
export { makeManifest } from './wire/checkpoint.ts';
export { maxFrameBytes } from './wire/limits.ts';
export { MAX_SESSIONS_PER_KEY } from './machine/sessions.ts';
export { unlessMalformed } from './wire/codec.ts';
export { isRead } from './client/check-reply.ts';
export { Stream, type Flow } from './client/flow.ts';
export { readLog, type Range } from './client/log-reader.ts';
export { Source } from './client/source.ts';
export { watchQuery } from './client/watch.ts';
export { listsOf, pageList } from './wire/checkpoint.ts';
export { decode, encode } from './wire/codec.ts';
export { PAGE_HEADER_BYTES, RECORD_HEADER_BYTES, type StoredRecord } from './wire/page.ts';
export { makeRead, type ReadRequest } from './wire/read.ts';
export { answer, NO_RESULTS } from './wire/results.ts';

// For the protocols that XPaxos is compared with.
export { XPAXOS, type Stack } from './api/stack.ts';
export type { ClientOptions } from './client/client-core.ts';
export { Checkpoints, type StateJudge } from './protocol/checkpoints.ts';
export { Context, type Time } from './protocol/context.ts';
export { DurableState } from './protocol/durable-state.ts';
export type { Effect } from './protocol/effects.ts';
export { Fetcher } from './protocol/fetcher.ts';
export type { Input, Stepper } from './protocol/inputs.ts';
export { Intake } from './protocol/intake.ts';
export { LazyReplication } from './protocol/lazy-replication.ts';
export type { Log } from './protocol/log.ts';
export { Pipeline } from './protocol/pipeline.ts';
export type { RuntimeOptions } from './runtime/replica-runtime.ts';
export { ReplyDesk, type Requester } from './runtime/reply-desk.ts';
export { bundleText } from './wire/bundle.ts';
export * as codec from './wire/codec.ts';
export { entry } from './wire/entry.ts';
export type { SparingCrypto } from './wire/hashing.ts';
export { ENTRY_WEIGHT, MAX_ENTRIES_IN_FLIGHT } from './wire/limits.ts';
export { point, type ClientMessage, type PeerMessage } from './wire/messages.ts';
export { samePoint, statementText } from './wire/statement.ts';
export type { Verified } from './wire/verifier.ts';
