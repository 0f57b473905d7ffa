import { Campaign } from './engine/campaign.ts';
import type { Job } from './engine/reports.ts';
import { TARGETS } from './targets/index.ts';

const job = JSON.parse(process.argv[2]!) as Job;
await new Campaign(TARGETS[job.target]!, job).run();
