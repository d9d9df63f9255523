// A binary heap whose entries know their place in it, so that any of them can be moved or removed.

export interface HeapEntry {
  deadline: number;
  /** Of two equal deadlines, the one that was set first is due first. */
  order: number;
  position: number;
}

function precedes(a: HeapEntry, b: HeapEntry): boolean {
  return a.deadline < b.deadline || (a.deadline === b.deadline && a.order < b.order);
}

export class DeadlineHeap<Entry extends HeapEntry> {
  readonly #entries: Entry[] = [];
  #lastOrder = 0;

  first(): Entry | undefined {
    return this.#entries.length > 0 ? this.#entries[0] : undefined;
  }

  add(entry: Entry, deadline: number): void {
    entry.position = this.#entries.push(entry) - 1;
    this.move(entry, deadline);
  }

  move(entry: Entry, deadline: number): void {
    entry.deadline = deadline;
    entry.order = ++this.#lastOrder;
    this.#settle(entry, entry.position);
  }

  remove(entry: Entry): void {
    const last = this.#entries.pop() as Entry;
    if (last !== entry) this.#settle(last, entry.position);
  }

  #settle(entry: Entry, start: number): void {
    const entries = this.#entries;
    let at = start;
    while (at > 0 && precedes(entry, entries[(at - 1) >> 1])) {
      this.#place(entries[(at - 1) >> 1], at);
      at = (at - 1) >> 1;
    }
    for (let child = 2 * at + 1; child < entries.length; child = 2 * at + 1) {
      if (child + 1 < entries.length && precedes(entries[child + 1], entries[child])) child++;
      if (!precedes(entries[child], entry)) break;
      this.#place(entries[child], at);
      at = child;
    }
    this.#place(entry, at);
  }

  #place(entry: Entry, position: number): void {
    this.#entries[position] = entry;
    entry.position = position;
  }
}
