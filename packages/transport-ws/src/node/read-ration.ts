/** As much as libuv reads from one socket in a turn, and so all that a peer's link gets. */
const BYTES_PER_TURN = 2 * 2 ** 20;

/**
 * Shares what is read of clients' large frames in a turn of the event loop. A replica sees a frame only when it is
 * whole, and by then many links could have kept it from its peers for long enough to change the view.
 */
export class ReadRation {
  /** Resumes each link that waits, oldest first. */
  private readonly waiting: (() => void)[] = [];
  private spent = 0;
  private isTurnDue = false;

  /** Says whether the link may go on. If not, `resume` is called in a later turn. */
  spend(bytes: number, resume: () => void): boolean {
    this.spent += bytes;
    this.requestTurn();
    if (this.spent <= BYTES_PER_TURN) return true;
    this.waiting.push(resume);
    return false;
  }

  private requestTurn(): void {
    if (this.isTurnDue) return;
    this.isTurnDue = true;
    setImmediate(() => {
      this.isTurnDue = false;
      this.spent = 0;
      this.waiting.shift()?.();
      if (this.waiting.length > 0) this.requestTurn();
    });
  }
}
