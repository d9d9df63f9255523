// A double-ended queue on a ring, which a busy stream fills and empties without allocating. An unused one has no slots.

const noSlots: never[] = [];
const largestKept = 1024;

export class Queue<T> {
  size = 0;
  #head = 0;
  /** A power of two in length. */
  #slots: (T | undefined)[] = noSlots;

  push(item: T): void {
    if (this.size === this.#slots.length) this.#grow();
    const slots = this.#slots;
    slots[(this.#head + this.size++) & (slots.length - 1)] = item;
  }

  unshift(item: T): void {
    if (this.size === this.#slots.length) this.#grow();
    this.#head = (this.#head - 1) & (this.#slots.length - 1);
    this.#slots[this.#head] = item;
    this.size++;
  }

  /** The queue must not be empty. */
  peek(): T {
    return this.#slots[this.#head] as T;
  }

  /** The queue must not be empty. */
  shift(): T {
    const slots = this.#slots;
    const head = this.#head;
    const item = slots[head] as T;
    slots[head] = undefined;
    this.#head = (head + 1) & (slots.length - 1);
    if (--this.size === 0 && slots.length > largestKept) this.clear();
    return item;
  }

  /** An item costs less to store in slots that are in V8's young generation too. */
  rejuvenate(): void {
    if (this.#slots.length <= 4) this.#slots = this.#slots.slice();
  }

  clear(): void {
    this.size = 0;
    this.#head = 0;
    this.#slots = noSlots;
  }

  at(index: number): T | undefined {
    return index < this.size ? this.#slots[(this.#head + index) & (this.#slots.length - 1)] : undefined;
  }

  toArray(): T[] {
    const slots = this.#slots;
    const items: T[] = [];
    for (let i = 0; i < this.size; i++) items.push(slots[(this.#head + i) & (slots.length - 1)] as T);
    return items;
  }

  takeAll(): T[] {
    const items = new Array<T>(this.size);
    for (let i = 0; i < items.length; i++) items[i] = this.shift();
    return items;
  }

  #grow(): void {
    const old = this.#slots;
    if (old.length === 0) {
      this.#slots = [undefined, undefined, undefined, undefined];
      return;
    }
    // The ring is full, so two copies of it hold every item in order from the head.
    const slots = old.concat(old);
    slots.fill(undefined, 0, this.#head).fill(undefined, this.#head + old.length);
    this.#slots = slots;
  }
}
