interface Task {
  readonly at: number;
  readonly order: number;
  readonly action: () => void;
}

function precedes(a: Task, b: Task): boolean {
  return a.at < b.at || (a.at === b.at && a.order < b.order);
}

/** Simulated time. Tasks run by their time, and then in the order that they were scheduled. */
export class Scheduler {
  now = 0;
  private readonly heap: Task[] = [];
  private scheduled = 0;

  after(ms: number, action: () => void): void {
    this.at(this.now + ms, action);
  }

  at(time: number, action: () => void): void {
    const { heap } = this;
    const task = { at: time, order: this.scheduled++, action };
    let index = heap.length;
    for (let parent; index > 0 && precedes(task, heap[(parent = (index - 1) >> 1)]!); index = parent) {
      heap[index] = heap[parent]!;
    }
    heap[index] = task;
  }

  /** Runs until `isDone` holds or `ms` have passed, and says whether it holds. */
  run(ms: number, isDone: () => boolean = () => false): boolean {
    const end = this.now + ms;
    while (!isDone()) {
      if (!this.heap[0] || this.heap[0].at > end) {
        this.now = end;
        return false;
      }
      const { at, action } = this.pop();
      this.now = at;
      action();
    }
    return true;
  }

  private pop(): Task {
    const { heap } = this;
    const first = heap[0]!;
    const last = heap.pop()!;
    if (heap.length === 0) return first;
    let index = 0;
    for (let child; (child = 2 * index + 1) < heap.length; index = child) {
      if (child + 1 < heap.length && precedes(heap[child + 1]!, heap[child]!)) child++;
      if (!precedes(heap[child]!, last)) break;
      heap[index] = heap[child]!;
    }
    heap[index] = last;
    return first;
  }
}
