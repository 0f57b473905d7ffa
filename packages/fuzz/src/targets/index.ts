import type { Target } from '../engine/target.ts';
import { handshake } from './handshake.ts';
import { log } from './log.ts';
import { wire } from './wire.ts';

export const TARGETS: Readonly<Record<string, Target>> = { wire, handshake, log };
