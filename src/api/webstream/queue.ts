// A ring buffer. It has no storage until it is used, as most of a stream's queues never are.

const noSlots: never[] = [];

export class Queue<T> {
  #slots: (T | undefined)[] = noSlots;
  #head = 0;
  length = 0;

  push(item: T): void {
    if (this.length === this.#slots.length) this.#grow();
    this.#slots[(this.#head + this.length++) & (this.#slots.length - 1)] = item;
  }

  #grow(): void {
    const old = this.#slots;
    const slots = new Array<T | undefined>(Math.max(4, old.length * 2));
    for (let i = 0; i < old.length; i++) slots[i] = old[(this.#head + i) & (old.length - 1)];
    this.#slots = slots;
    this.#head = 0;
  }

  /** The queue must not be empty. */
  peek(): T {
    return this.#slots[this.#head] as T;
  }

  /** The queue must not be empty. */
  shift(): T {
    const item = this.peek();
    this.#slots[this.#head] = undefined;
    this.#head = (this.#head + 1) & (this.#slots.length - 1);
    this.length--;
    return item;
  }

  clear(): void {
    this.#slots = noSlots;
    this.#head = 0;
    this.length = 0;
  }
}
