import type { Job } from '../../job.ts';
import { Lru } from '../../lru.ts';
import type { Crypto, Hash } from '../../ports.ts';
import { count, decode, encode, inLists, list, union } from '../../wire/codec.ts';
import type { Pages } from '../pages.ts';
import { readChecked } from './checked-parts.ts';
import { blocksFor, encodeNode, fencesOf, idNode, merge, search, SLOT_BYTES } from './id-node.ts';
import { slotsOf, type IdNode, type Slots } from './id-node.ts';
import { KeyFilter } from './key-filter.ts';

const FANOUT = 16;
const ROOT = 1;
/** A key has 13 hex digits. */
const MAX_DEPTH = 12;
const NUMBERS_PER_CHUNK = 2 ** 16;
const NODES_PER_CHUNK = 4096;
const CACHED_FENCES_IN_PAGES = 8;
/** Nodes down to this depth have a filter in memory: at most 273 of them, 21 MiB for 17 million ids. */
const FILTERED_DEPTH = 2;
/** At each depth: the first path, and how many keys belong to one node. */
const LEVELS = Array.from({ length: MAX_DEPTH + 2 }, (_, depth) => ({
  firstPath: FANOUT ** depth,
  width: 2 ** (52 - 4 * depth),
}));
const NO_SLOTS = new Float64Array();

const section = union({
  nodes: { nodes: list(idNode, NODES_PER_CHUNK) },
  recent: { slots: list(count, NUMBERS_PER_CHUNK) },
});

function pathOf(key: number, depth: number): number {
  const { firstPath, width } = LEVELS[depth]!;
  return firstPath + Math.floor(key / width);
}

/** The largest run of slots that belongs to one child of a node at `depth`. */
function largestRun(slots: Slots, depth: number): { start: number; end: number } {
  const { width } = LEVELS[depth + 1]!;
  let largest = { start: 0, end: 0 };
  for (let start = 0, end = 0; start < slots.length; start = end) {
    const limit = (Math.floor(slots[start]! / width) + 1) * width;
    while (end < slots.length && slots[end]! < limit) end += 2;
    if (end - start > largest.end - largest.start) largest = { start, end };
  }
  return largest;
}

function addTo(lists: Map<number, number[]>, key: number, index: number): void {
  lists.set(key, lists.get(key)?.concat(index) ?? [index]);
}

/**
 * Maps keys to record indexes, on disk. It is a trie over the keys' hex digits, in which every node is one page of
 * slots. New slots enter at the root, and a node that overflows passes its largest run down to one child. So a
 * lookup reads one block per level, and an insertion rewrites a few pages at a time, never a whole level.
 */
export class IdIndex {
  private readonly pages: Pages;
  private readonly crypto: Crypto;
  private readonly slotsPerNode: number;
  private readonly fences: Lru;
  private readonly nodes = new Map<number, IdNode>();
  private readonly filters = new WeakMap<IdNode, KeyFilter>();
  private depth = 0;
  private recent = new Map<number, number[]>();
  private recentCount = 0;

  constructor(pages: Pages, crypto: Crypto) {
    this.pages = pages;
    this.crypto = crypto;
    this.slotsPerNode = Math.floor(pages.pageBytes / SLOT_BYTES);
    this.fences = new Lru(CACHED_FENCES_IN_PAGES * pages.pageBytes);
  }

  get hashes(): Hash[] {
    return [...this.nodes.values()].map(({ hash }) => hash);
  }

  add(key: number, index: number): void {
    addTo(this.recent, key, index);
    this.recentCount++;
  }

  /** Among the slots added since the last `flushIfFull`. */
  findRecent(key: number): readonly number[] | undefined {
    return this.recent.get(key);
  }

  /** Among all the other slots, for many keys at once. */
  *findStored(keys: readonly number[]): Job<Map<number, number[]>> {
    const found = new Map<number, number[]>();
    const onDisk: { readonly key: number; readonly node: IdNode }[] = [];
    let unfiltered: IdNode | undefined;
    for (const key of keys) {
      for (let depth = 0; depth <= this.depth; depth++) {
        const node = this.nodes.get(pathOf(key, depth));
        const filter = node && this.filters.get(node);
        if (!node || filter?.mayHold(key) === false) continue;
        if (!filter && depth <= FILTERED_DEPTH) unfiltered ??= node;
        const page = this.pages.peek(node.hash);
        if (page) search(page, node.count, key, (index) => addTo(found, key, index));
        else onDisk.push({ key, node });
      }
    }
    // A restored index has no filters. They come back one at a time, so that no entry waits for them all.
    if (unfiltered) this.filters.set(unfiltered, new KeyFilter(yield* this.read(unfiltered)));
    if (onDisk.length === 0) return found;
    const fences = yield* this.readFences(new Set(onDisk.map(({ node }) => node)));
    const wanted = onDisk.flatMap(({ key, node }) =>
      blocksFor(node, fences.get(node.hash)!, key).map((part) => ({ key, part })),
    );
    const blocks = yield* readChecked(
      this.pages,
      this.crypto,
      wanted.map(({ part }) => part),
    );
    for (const [at, { key, part }] of wanted.entries()) {
      search(blocks[at]!, part.length / SLOT_BYTES, key, (index) => addTo(found, key, index));
    }
    return found;
  }

  /** Records below `first` are gone, and their slots go as their nodes are rewritten. */
  *flushIfFull(first: number): Job<void> {
    if (this.recentCount < this.slotsPerNode / 4) return;
    const slots = new Float64Array(2 * this.recentCount);
    let length = 0;
    for (const key of Float64Array.from(this.recent.keys()).sort()) {
      for (const index of this.recent.get(key)!) {
        slots[length++] = key;
        slots[length++] = index;
      }
    }
    this.recent = new Map();
    this.recentCount = 0;
    yield* this.absorb(ROOT, 0, slots, first);
  }

  dropBefore(first: number): void {
    for (const { path, newest } of this.nodes.values()) if (newest < first) this.nodes.delete(path);
  }

  freeze(): Uint8Array[] {
    const numbers: number[] = [];
    for (const [key, indexes] of this.recent) for (const index of indexes) numbers.push(key, index);
    return [
      ...inLists([...this.nodes.values()], NODES_PER_CHUNK).map((nodes) => ({
        type: 'nodes' as const,
        nodes,
      })),
      ...inLists(numbers, NUMBERS_PER_CHUNK).map((slots) => ({ type: 'recent' as const, slots })),
    ].map((each) => encode(section, each));
  }

  restore(chunk: Uint8Array): void {
    const decoded = decode(section, chunk, this.crypto);
    if (decoded.type === 'nodes') return decoded.nodes.forEach((node) => this.place(node));
    for (let at = 0; at < decoded.slots.length; at += 2) this.add(decoded.slots[at]!, decoded.slots[at + 1]!);
  }

  private *absorb(path: number, depth: number, arriving: Slots, first: number): Job<void> {
    const node = this.nodes.get(path);
    let slots = merge(node ? yield* this.read(node) : NO_SLOTS, arriving, first);
    while (slots.length / 2 > this.slotsPerNode && depth < MAX_DEPTH) {
      const { start, end } = largestRun(slots, depth);
      yield* this.absorb(pathOf(slots[start]!, depth + 1), depth + 1, slots.subarray(start, end), first);
      slots = slots.copyWithin(start, end).subarray(0, slots.length - (end - start));
    }
    if (slots.length === 0) this.nodes.delete(path);
    else {
      const { page, ...facts } = encodeNode(slots, this.crypto);
      const rewritten = { path, hash: this.pages.add(page, 'index'), ...facts };
      this.place(rewritten);
      if (depth <= FILTERED_DEPTH) this.filters.set(rewritten, new KeyFilter(slots));
    }
    yield 'busy';
  }

  private *read(node: IdNode): Job<Slots> {
    return slotsOf(yield* this.pages.read(node.hash), node);
  }

  private place(node: IdNode): void {
    this.nodes.set(node.path, node);
    while (node.path >= 2 * FANOUT ** this.depth) this.depth++;
  }

  private *readFences(nodes: ReadonlySet<IdNode>): Job<Map<Hash, Uint8Array | undefined>> {
    const fences = new Map([...nodes].map(({ hash }) => [hash, this.fences.get(hash)]));
    const lacking = [...nodes].filter(({ hash }) => !fences.get(hash));
    for (const [at, bytes] of (yield* readChecked(
      this.pages,
      this.crypto,
      lacking.map(fencesOf),
    )).entries()) {
      fences.set(lacking[at]!.hash, bytes);
      // A copy, since a part may share its buffer with much else.
      this.fences.set(lacking[at]!.hash, new Uint8Array(bytes));
    }
    return fences;
  }
}
