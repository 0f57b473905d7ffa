import { CHECKPOINT_LIES } from './checkpoints.ts';
import { CLAIM_LIES } from './claims.ts';
import { DAMAGE } from './damage.ts';
import { IDENTITY_LIES } from './identity.ts';
import { changedFields } from './mutation.ts';
import { ORDERING_LIES } from './ordering.ts';
import { READ_LIES } from './reads.ts';
import { REPORT_LIES } from './reports.ts';

export const LIES = {
  ...ORDERING_LIES,
  ...READ_LIES,
  ...REPORT_LIES,
  ...CLAIM_LIES,
  ...CHECKPOINT_LIES,
  ...IDENTITY_LIES,
  ...DAMAGE,
  'changed fields': changedFields,
};

export type LieName = keyof typeof LIES;
