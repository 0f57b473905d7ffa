// The child writes each input to a file before it runs it, since a process that hangs or dies cannot report.
import { openSync, readFileSync, writeFileSync, writevSync } from 'node:fs';
import { join } from 'node:path';

const HEADER_BYTES = 12;
const pathIn = (scratch: string): string => join(scratch, 'in-flight');

export function clearInFlight(scratch: string): void {
  writeFileSync(pathIn(scratch), Buffer.alloc(HEADER_BYTES));
}

export function inFlightWriter(scratch: string): (input: Buffer) => void {
  const file = openSync(pathIn(scratch), 'r+');
  const header = Buffer.alloc(HEADER_BYTES);
  let serial = 0;
  return (input) => {
    header.writeDoubleLE(++serial, 0);
    header.writeUInt32LE(input.length, 8);
    writevSync(file, [header, input], 0);
  };
}

/** The serial is 0 until the first input. */
export function readInFlight(scratch: string): { readonly serial: number; readonly input: Buffer } {
  const bytes = readFileSync(pathIn(scratch));
  const input = bytes.subarray(HEADER_BYTES, HEADER_BYTES + bytes.readUInt32LE(8));
  return { serial: bytes.readDoubleLE(0), input };
}
