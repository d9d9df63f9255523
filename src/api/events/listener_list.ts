// An EventTarget's listeners for one type. One signal may serve every request of a server, so finding, adding and
// removing a listener each take constant time, and a dispatch in progress need not copy the list.
import type { EventListener } from './event_target.ts';

export interface Registration {
  /** Null once it has been removed. */
  listener: EventListener | null;
  readonly capture: boolean;
  readonly once: boolean;
  readonly passive: boolean;
  readonly alwaysRuns: boolean;
  readonly takesValue: boolean;
  stopWatchingSignal: (() => void) | null;
}

const longestScanned = 8;

export class ListenerList {
  /** In order, with the removed ones among them. Only ever appended to or replaced. */
  entries: Registration[] = [];
  size = 0;
  /** The entries that capture and the others, by listener, once there are many. */
  #index: [Map<unknown, Registration>, Map<unknown, Registration>] | null = null;

  #indexFor(capture: boolean): Map<unknown, Registration> | undefined {
    return this.#index?.[capture ? 0 : 1];
  }

  find(listener: EventListener, capture: boolean): Registration | undefined {
    if (this.#index) return this.#indexFor(capture)?.get(listener);
    return this.entries.find((entry) => entry.listener === listener && entry.capture === capture);
  }

  add(entry: Registration): void {
    if (this.entries.length === 0) this.entries = [entry];
    else this.entries.push(entry);
    this.size++;
    this.#indexFor(entry.capture)?.set(entry.listener, entry);
    if (this.#index || this.size <= longestScanned) return;
    this.#index = [new Map(), new Map()];
    for (const each of this.live()) this.#indexFor(each.capture)?.set(each.listener, each);
  }

  remove(entry: Registration): void {
    this.#indexFor(entry.capture)?.delete(entry.listener);
    entry.listener = null;
    if (--this.size > 0 && this.size * 2 < this.entries.length) this.entries = this.live();
  }

  live(): Registration[] {
    return this.entries.filter((entry) => entry.listener !== null);
  }
}
