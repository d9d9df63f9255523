// A binary heap whose entries know their place in it, so that any of them can be moved or removed.

export interface HeapEntry {
  deadline: number;
  /** Of two equal deadlines, the one that was set first is due first. */
  order: number;
  position: number;
}

export class DeadlineHeap<Entry extends HeapEntry> {
  readonly #entries: Entry[] = [];
  #lastOrder = 0;

  first(): Entry | undefined {
    return this.#entries.length > 0 ? this.#entries[0] : undefined;
  }

  add(entry: Entry, deadline: number): void {
    this.#settle(entry, deadline, ++this.#lastOrder, this.#entries.length, this.#entries.length);
  }

  move(entry: Entry, deadline: number): void {
    this.#settle(entry, deadline, ++this.#lastOrder, entry.position, this.#entries.length);
  }

  remove(entry: Entry): void {
    const size = this.#entries.length - 1;
    const last = this.#entries[size];
    if (last !== entry) this.#settle(last, last.deadline, last.order, entry.position, size);
    this.#entries.pop();
  }

  /** It calls nothing, so that a stack overflow cannot stop it halfway. */
  #settle(entry: Entry, deadline: number, order: number, start: number, size: number): void {
    const entries = this.#entries;
    let at = start;
    while (at > 0) {
      const parent = entries[(at - 1) >> 1];
      if ((parent.deadline - deadline || parent.order - order) < 0) break;
      entries[at] = parent;
      parent.position = at;
      at = (at - 1) >> 1;
    }
    for (let left = 2 * at + 1; left < size; left = 2 * at + 1) {
      const a = entries[left];
      const b = left + 1 < size ? entries[left + 1] : a;
      const child = (b.deadline - a.deadline || b.order - a.order) < 0 ? b : a;
      if ((child.deadline - deadline || child.order - order) > 0) break;
      entries[at] = child;
      child.position = at;
      at = child === a ? left : left + 1;
    }
    entries[at] = entry;
    entry.position = at;
    entry.deadline = deadline;
    entry.order = order;
  }
}
