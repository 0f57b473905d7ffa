import type { Link, PublicKey } from '@xpaxos/core';
import type { Endpoint } from './endpoint.ts';

/** One end of a connection. Frames and closes travel as immediates, which run in order. */
export class MemoryLink implements Link {
  readonly peer: PublicKey;
  readonly replica: number | undefined;
  bufferedBytes = 0;
  readonly #owner: Endpoint;
  #other!: MemoryLink;
  #isOpen = true;

  /** Opens a link between two endpoints that have admitted each other. */
  static join(one: Endpoint, two: Endpoint): void {
    const [first, second] = [new MemoryLink(one, two), new MemoryLink(two, one)];
    first.#other = second;
    second.#other = first;
    // Both are listed before either is told, since a listener may close its link at once.
    one.links.add(first);
    two.links.add(second);
    one.opened(first);
    two.opened(second);
  }

  private constructor(owner: Endpoint, remote: Endpoint) {
    this.#owner = owner;
    this.peer = remote.key;
    this.replica = owner.indexOf(remote);
  }

  send(frame: Uint8Array): void {
    if (!this.#isOpen) return;
    const copy = new Uint8Array(frame);
    this.bufferedBytes += copy.length;
    setImmediate(() => {
      this.bufferedBytes -= copy.length;
      this.#other.#receive(copy);
      if (this.#isOpen) this.#owner.events?.drained(this);
    });
  }

  /** What this end has sent still arrives. */
  close(): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    setImmediate(() => {
      for (const end of [this, this.#other]) {
        end.#isOpen = false;
        end.#owner.closed(end);
      }
    });
  }

  /** Loses what is under way in both directions. */
  sever(): void {
    this.close();
    this.#other.close();
  }

  #receive(frame: Uint8Array): void {
    if (frame.length > this.#owner.options.maxFrameBytes) this.close();
    else if (this.#isOpen) this.#owner.events?.received(this, frame);
  }
}
