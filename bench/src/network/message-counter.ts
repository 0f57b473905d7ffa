export interface Count {
  messages: number;
  bytes: number;
}

const END_OF_HTTP = '\r\n\r\n';
const [FINAL, CONTROL, MASKED] = [0x80, 0x08, 0x80];
const LENGTH_BYTES: Partial<Record<number, number>> = { 126: 2, 127: 8 };

/** Adds the bytes and whole messages of one direction of a plain WebSocket to `count`. Pings are not messages. */
export function messageCounter(count: Count): (chunk: Buffer) => void {
  let httpTail: string | undefined = '';
  let header: number[] = [];
  let payloadLeft = 0;

  function readHeader(byte: number): void {
    if (header.push(byte) < 2) return;
    const [first, second] = header as [number, number];
    const shortLength = second & ~MASKED;
    const lengthBytes = LENGTH_BYTES[shortLength] ?? 0;
    if (header.length < 2 + lengthBytes) return;
    const length = lengthBytes ? header.slice(2).reduce((sum, each) => sum * 256 + each) : shortLength;
    payloadLeft = length + (second & MASKED ? 4 : 0);
    if (first & FINAL && !(first & CONTROL)) count.messages++;
    header = [];
  }

  return (chunk) => {
    count.bytes += chunk.length;
    for (let at = 0; at < chunk.length;) {
      if (httpTail !== undefined) {
        httpTail = (httpTail + String.fromCharCode(chunk[at++]!)).slice(-END_OF_HTTP.length);
        if (httpTail === END_OF_HTTP) httpTail = undefined;
      } else if (payloadLeft > 0) {
        const skipped = Math.min(payloadLeft, chunk.length - at);
        payloadLeft -= skipped;
        at += skipped;
      } else readHeader(chunk[at++]!);
    }
  };
}
