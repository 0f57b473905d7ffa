// Two machines that keep the latest `capacity` values written: one as plain state, and one in files of its own.
// Plain JavaScript, because `xpaxos serve` loads them without a compiler.
import { Buffer } from 'node:buffer';
import * as fs from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';

const VALUE_BYTES = 1024;
const HEADER_BYTES = 8;
const PIECE_BYTES = 2 ** 20;
const FLUSH_BYTES = 4 * 2 ** 20;
const read = promisify(fs.read);
const write = promisify(fs.write);

const firstKept = (count, capacity) => Math.max(0, count - capacity);
const isKept = (index, count, capacity) => index >= firstKept(count, capacity) && index < count;

/** `write(value)` returns the new count. `get(index)` counts from 0. */
export function recentValuesInMemory(capacity) {
  return {
    name: 'recent-values',
    initial: () => ({ count: 0, values: new Map() }),
    commands: {
      write(state, value) {
        state.values.set(state.count % capacity, value);
        return ++state.count;
      },
    },
    queries: {
      count: (state) => state.count,
      get: ({ count, values }, index) =>
        isKept(index, count, capacity) ? values.get(index % capacity) : null,
    },
  };
}

/**
 * One long run of bytes, cut into files of `fileBytes`, of which the last two are kept. Nothing is overwritten, so
 * whoever holds them open has a view that later appends cannot change. Nothing has to be durable: after a
 * restart the replica restores the state from its checkpoint.
 */
class Tape {
  descriptors = new Map();
  unflushed = 0;
  isFlushing = false;

  constructor(folder, fileBytes) {
    this.folder = folder;
    this.fileBytes = fileBytes;
  }

  /** Gives the file that holds this offset, the position in it, and the room from there on. */
  locate(offset) {
    const number = Math.floor(offset / this.fileBytes);
    if (!this.descriptors.has(number)) {
      this.descriptors.set(number, fs.openSync(join(this.folder, String(number)), 'w+'));
      this.discard(number - 2);
    }
    const position = offset % this.fileBytes;
    return { descriptor: this.descriptors.get(number), position, room: this.fileBytes - position };
  }

  /** Left alone, the kernel writes a gigabyte back at once, and the log's syncs wait for seconds behind it. */
  wrote(descriptor, length) {
    this.unflushed += length;
    if (this.unflushed < FLUSH_BYTES || this.isFlushing) return;
    [this.unflushed, this.isFlushing] = [0, true];
    fs.fdatasync(descriptor, () => (this.isFlushing = false));
  }

  reopen() {
    const copy = new Tape(this.folder, this.fileBytes);
    for (const number of this.descriptors.keys()) {
      copy.descriptors.set(number, fs.openSync(join(this.folder, String(number)), 'r'));
    }
    return copy;
  }

  discard(number) {
    if (!this.descriptors.has(number)) return;
    // The slow part, freeing its blocks, comes with the close, which runs in the background.
    fs.unlinkSync(join(this.folder, String(number)));
    fs.close(this.descriptors.get(number));
    this.descriptors.delete(number);
  }

  close() {
    for (const descriptor of this.descriptors.values()) fs.close(descriptor);
    this.descriptors.clear();
  }
}

async function* readTape(tape, from, to) {
  const piece = Buffer.alloc(PIECE_BYTES);
  for (let offset = from; offset < to;) {
    const { descriptor, position, room } = tape.locate(offset);
    const { bytesRead } = await read(
      descriptor,
      piece,
      0,
      Math.min(PIECE_BYTES, room, to - offset),
      position,
    );
    if (bytesRead === 0) throw new Error(`A file in ${tape.folder} is cut short.`);
    offset += bytesRead;
    yield piece.subarray(0, bytesRead);
  }
}

/** Fills the tape from a snapshot, and returns its count. */
async function writeTape(tape, chunks, capacity) {
  let header = Buffer.alloc(0);
  let offset;
  for await (let chunk of chunks) {
    if (offset === undefined) {
      header = Buffer.concat([header, chunk]);
      if (header.length < HEADER_BYTES) continue;
      offset = firstKept(header.readDoubleLE(), capacity) * VALUE_BYTES;
      chunk = header.subarray(HEADER_BYTES);
    }
    while (chunk.length > 0) {
      const { descriptor, position, room } = tape.locate(offset);
      const { bytesWritten } = await write(descriptor, chunk, 0, Math.min(chunk.length, room), position);
      tape.wrote(descriptor, bytesWritten);
      offset += bytesWritten;
      chunk = chunk.subarray(bytesWritten);
    }
  }
  return header.readDoubleLE();
}

/** The same machine for values of 1 KiB, with its state in `directory`, which it owns and empties. */
export function recentValuesOnDisk(capacity, directory) {
  let current;
  const replaceTape = () => {
    current?.close();
    fs.mkdirSync(directory, { recursive: true });
    for (const name of fs.readdirSync(directory))
      void rm(join(directory, name), { recursive: true, force: true });
    return (current = new Tape(fs.mkdtempSync(join(directory, 'tape-')), capacity * VALUE_BYTES));
  };
  return {
    name: 'recent-values-on-disk',
    initial: () => ({ count: 0, tape: replaceTape() }),
    commands: {
      write(state, value) {
        // Nothing undoes a command of a machine with its own storage, so it checks before it changes anything.
        if (!(value instanceof Uint8Array) || value.length !== VALUE_BYTES)
          throw new Error('Give 1,024 bytes.');
        const { descriptor, position } = state.tape.locate(state.count * VALUE_BYTES);
        state.tape.wrote(descriptor, fs.writeSync(descriptor, value, 0, VALUE_BYTES, position));
        return ++state.count;
      },
    },
    queries: {
      count: (state) => state.count,
      get({ count, tape }, index) {
        if (!isKept(index, count, capacity)) return null;
        const { descriptor, position } = tape.locate(index * VALUE_BYTES);
        const value = new Uint8Array(VALUE_BYTES);
        fs.readSync(descriptor, value, 0, VALUE_BYTES, position);
        return value;
      },
    },
    async *snapshot({ count, tape }) {
      const view = tape.reopen();
      try {
        const header = Buffer.alloc(HEADER_BYTES);
        header.writeDoubleLE(count);
        yield header;
        yield* readTape(view, firstKept(count, capacity) * VALUE_BYTES, count * VALUE_BYTES);
      } finally {
        view.close();
      }
    },
    async restore(chunks) {
      const tape = replaceTape();
      return { count: await writeTape(tape, chunks, capacity), tape };
    },
  };
}
