import { CLAIM_LIES } from './claims.ts';
import { IDENTITY_LIES } from './identity.ts';
import { changedFields } from './mutation.ts';
import { ORDERING_LIES } from './ordering.ts';
import { REPORT_LIES } from './reports.ts';

export const LIES = {
  ...ORDERING_LIES,
  ...REPORT_LIES,
  ...CLAIM_LIES,
  ...IDENTITY_LIES,
  'changed fields': changedFields,
};

export type LieName = keyof typeof LIES;
