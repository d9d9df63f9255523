// setImmediate. The queue is a singly linked list; a cleared immediate stays in it, empty, until its turn.
import { captureTicket, enterTicket, leaveTicket, releaseTicket, type Ticket } from '../../engine/async_context.ts';
import { drain } from '../../engine/door.ts';
import { invalidArgType } from '../../engine/errors.ts';
import { agenda, queuedImmediates, referencedImmediates } from './agenda.ts';

type Callback = (...args: never[]) => unknown;

const { apply } = Reflect;

/** `due` is what this check phase has still to run; the rest waits for the next. */
const queue: Record<'first' | 'last' | 'due', Immediate | null> = { first: null, last: null, due: null };

let retire: (immediate: Immediate) => void;
export let runImmediates: (resuming: boolean) => void;

export class Immediate {
  _onImmediate: Callback | null;
  _argv: unknown[] | undefined;
  _destroyed = false;
  #referenced = true;
  #next: Immediate | null = null;
  #ticket: Ticket;

  constructor(callback: Callback, args: unknown[] | undefined) {
    this._onImmediate = callback;
    this._argv = args;
    this.#ticket = captureTicket('Immediate', this);
    if (queue.last === null) queue.first = this;
    else queue.last.#next = this;
    queue.last = this;
    agenda[queuedImmediates]++;
    agenda[referencedImmediates]++;
  }

  ref(): this {
    if (!this.#referenced && !this._destroyed) {
      this.#referenced = true;
      agenda[referencedImmediates]++;
    }
    return this;
  }

  unref(): this {
    if (this.#referenced) agenda[referencedImmediates]--;
    this.#referenced = false;
    return this;
  }

  hasRef(): boolean {
    return this.#referenced;
  }

  [Symbol.dispose](): void {
    clearImmediate(this);
  }

  static {
    retire = (immediate) => {
      immediate._onImmediate = null;
      releaseTicket(immediate.#ticket);
      immediate.#ticket = undefined;
    };

    runImmediates = (resuming) => {
      if (!resuming) {
        queue.due = queue.first;
        queue.first = queue.last = null;
        agenda[queuedImmediates] = 0;
      }
      for (let immediate = queue.due; immediate !== null; immediate = queue.due) {
        queue.due = immediate.#next;
        immediate.#next = null;
        if (immediate._destroyed) continue;
        immediate._destroyed = true;
        immediate.unref();
        const ticket = immediate.#ticket;
        enterTicket(ticket);
        if (immediate._argv === undefined) immediate._onImmediate?.();
        else apply(immediate._onImmediate as Callback, immediate, immediate._argv);
        leaveTicket(ticket);
        retire(immediate);
        drain();
      }
      // As in Node, the ticks of one that threw wait for the next, if there is one.
      if (resuming) drain();
    };
  }
}

export function setImmediate<Args extends unknown[]>(callback: (...args: Args) => unknown, ...args: Args): Immediate {
  if (typeof callback !== 'function') throw invalidArgType('callback', 'function', callback);
  return new Immediate(callback as unknown as Callback, args.length > 0 ? args : undefined);
}

export function clearImmediate(immediate: Immediate | null | undefined): void {
  if (!(immediate instanceof Immediate) || immediate._destroyed) return;
  immediate.unref();
  immediate._destroyed = true;
  retire(immediate);
}
