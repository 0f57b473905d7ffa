import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { openSync, readlinkSync } from 'node:fs';

/**
 * A network namespace that only a descriptor of this process keeps alive. It has no name that could collide,
 * and the kernel removes it with its links and rules however the run ends.
 */
export class Namespace {
  readonly path: string;

  private constructor(pid: number) {
    this.path = `/proc/${process.pid}/fd/${openSync(`/proc/${pid}/ns/net`, 'r')}`;
  }

  /** The one that the launcher made for this process. */
  static own(): Namespace {
    if (readlinkSync('/proc/self/ns/net') !== readlinkSync(`/proc/${process.ppid}/ns/net`)) {
      return new Namespace(process.pid);
    }
    throw new Error("This process shares its parent's network, which it must not change. Use `pnpm chaos`.");
  }

  static async create(): Promise<Namespace> {
    // Until it has spoken, its namespace may still be ours.
    const holder = spawn('unshare', ['--net', 'sh', '-c', 'echo; read _'], { stdio: 'pipe' });
    await once(holder.stdout, 'readable');
    if (holder.stdout.read() === null) throw new Error('unshare could not make a network namespace.');
    const namespace = new Namespace(holder.pid!);
    holder.stdin.end();
    return namespace;
  }

  /** The arguments with which `nsenter` runs a program in here. */
  enter(...program: string[]): string[] {
    return [`--net=${this.path}`, ...program];
  }

  ip(...commands: string[]): Promise<void> {
    return this.run(['ip', '-batch', '-'], `${commands.join('\n')}\n`);
  }

  /** All in one transaction. */
  nft(...commands: string[]): Promise<void> {
    return this.run(['nft', commands.join('; ')], undefined);
  }

  private run(program: string[], input: string | undefined): Promise<void> {
    return new Promise((resolve, reject) => {
      const child = execFile('nsenter', this.enter(...program), (error: Error | null) =>
        error ? reject(error) : resolve(),
      );
      child.stdin!.on('error', reject).end(input);
    });
  }
}
