import { checksOf, type Check } from './check.ts';
import { frameScripts } from './frame-scripts.ts';
import { keyScripts } from './key-scripts.ts';
import { linkScripts } from './link-scripts.ts';
import { TransportRig, type TransportSubject } from './transport-rig.ts';
import { updateScripts } from './update-scripts.ts';

/** The contract of `Transport`, `Link` and `LinkEvents`. */
export const transportChecks: readonly Check<TransportSubject>[] = checksOf(
  (subject: TransportSubject, referee) => new TransportRig(subject, referee),
  { ...linkScripts, ...keyScripts, ...frameScripts, ...updateScripts },
);
