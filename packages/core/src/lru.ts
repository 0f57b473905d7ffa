/** Keeps the byte arrays that were used last, up to a total size. The very last stays, however large. */
export class Lru {
  private readonly held = new Map<string, Uint8Array>();
  private readonly maxBytes: number;
  private bytes = 0;

  constructor(maxBytes: number) {
    this.maxBytes = maxBytes;
  }

  get(key: string): Uint8Array | undefined {
    const value = this.held.get(key);
    if (value && this.held.delete(key)) this.held.set(key, value);
    return value;
  }

  set(key: string, value: Uint8Array): void {
    this.delete(key);
    for (const oldest of this.held.keys()) {
      if (this.bytes + value.length <= this.maxBytes) break;
      this.delete(oldest);
    }
    this.held.set(key, value);
    this.bytes += value.length;
  }

  delete(key: string): void {
    this.bytes -= this.held.get(key)?.length ?? 0;
    this.held.delete(key);
  }
}
