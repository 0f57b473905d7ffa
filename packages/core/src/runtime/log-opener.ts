import { versionsOf } from '../machine/versions.ts';
import type { Input, Stepper } from '../protocol/inputs.ts';
import { sealBundle, type Bundle } from '../wire/bundle.ts';
import type { Verified } from '../wire/verifier.ts';
import type { RuntimeOptions } from './replica-runtime.ts';

/**
 * A log begins at version 1 of its machine, unless its first bundle names another. A primary with newer code puts
 * such a bundle in front of the first that it is sent.
 */
export class LogOpener {
  /** By replica id: the versions that each peer last said it holds. */
  readonly heldByPeers = new Map<string, readonly number[]>();
  private readonly options: RuntimeOptions;
  private readonly protocol: Stepper;

  constructor(options: RuntimeOptions, protocol: Stepper) {
    this.options = options;
    this.protocol = protocol;
  }

  /** What the protocol gets in place of an input, while this replica has applied no bundle. */
  inputsFor(input: Input): Input[] {
    const { machine, journal } = this.options;
    const forward = input.type === 'message' && input.message.type === 'forward' ? input.message : undefined;
    if (forward?.bundle.contents.kind === 'begin') return [];
    const isOrdered = (input.type === 'bundle' || forward) && this.protocol.standing.role === 'primary';
    if (machine.version === 1 || !isOrdered) return [input];
    // Not every peer has been heard before the founding. Clients send again when the view starts.
    if (journal.state.startView === 0 && journal.state.epoch === 0) return [];
    // Forwarded bundles wait in a queue of their own.
    if (input.type === 'message') return [{ ...input, message: { ...forward!, bundle: this.seal() } }, input];
    return [{ type: 'bundle', bundle: this.seal() }, input];
  }

  private seal(): Verified<Bundle> {
    const { machine, signer, verifier } = this.options;
    const peers = [...this.heldByPeers.values()];
    const version = versionsOf(machine).findLast((own) => peers.every((held) => held.includes(own)));
    const contents = {
      key: signer.publicKey,
      nonce: '0'.repeat(32),
      kind: 'begin',
      session: '',
      first: 0,
      acknowledged: 0,
      version: version ?? machine.version,
      operations: [],
    } as const;
    return sealBundle(contents, verifier.roster.cluster.id, signer, verifier.crypto) as Verified<Bundle>;
  }
}
