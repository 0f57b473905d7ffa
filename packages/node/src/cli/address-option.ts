import { InvalidArgumentError } from 'commander';
import { LOOPBACK, type Address } from '../listen.ts';

const MAX_PORT = 65_535;

/** A bare port is on loopback. */
export function parseAddress(text: string): Address {
  const [, bracketed, named, port] = /^(?:(?:\[([\da-f:.]+)\]|([\w.-]+)):)?(\d+)$/i.exec(text) ?? [];
  if (Number(port) <= MAX_PORT) return { host: bracketed ?? named ?? LOOPBACK, port: Number(port) };
  throw new InvalidArgumentError(
    `Give a port up to ${MAX_PORT}, or host:port with an IPv6 host in brackets.`,
  );
}
