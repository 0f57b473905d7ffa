interface Place<Member> {
  readonly member: Member;
  before: Place<Member> | undefined;
  after: Place<Member> | undefined;
  isTaken: boolean;
}

/**
 * Members in the order that they came, for those that come and go by the thousand. A Set would do, but its
 * old tables keep what has left alive until a full collection, which then takes a third of the time.
 */
export class Roll<Member> {
  private first: Place<Member> | undefined;
  private last: Place<Member> | undefined;

  get isEmpty(): boolean {
    return this.first === undefined;
  }

  /** Returns a function that removes it, and says whether it was still there. */
  add(member: Member): () => boolean {
    const place: Place<Member> = { member, before: this.last, after: undefined, isTaken: true };
    if (this.last) this.last.after = place;
    else this.first = place;
    this.last = place;
    return () => this.remove(place);
  }

  all(): Member[] {
    const members: Member[] = [];
    for (let place = this.first; place; place = place.after) members.push(place.member);
    return members;
  }

  private remove(place: Place<Member>): boolean {
    const { before, after, isTaken } = place;
    if (!isTaken) return false;
    if (before) before.after = after;
    else this.first = after;
    if (after) after.before = before;
    else this.last = before;
    place.before = place.after = undefined;
    place.isTaken = false;
    return true;
  }
}
