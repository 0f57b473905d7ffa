// One replica of a baseline. Arguments: the bundle of the baselines, the member's file, the data directory.
import { readFileSync } from 'node:fs';
import machine from './byte-counter.js';

const [library, memberFile, data] = process.argv.slice(2);
const { serve } = await import(library);
await serve(JSON.parse(readFileSync(memberFile, 'utf8')), machine, data);
