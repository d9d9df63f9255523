// A PING or SETTINGS frame that the peer has yet to answer, with whoever waits for that.
import {
  captureTicket,
  currentContext,
  enterTicket,
  finishTicket,
  setContext,
  type Ticket,
} from '../../engine/async_context.ts';
import { elapsedMs } from '../../engine/engine_binding.js';
import { nextTick } from '../../engine/ticks.ts';
import { http2Error } from './errors.ts';

export type AckCallback = (error: Error | null, ...results: unknown[]) => void;

export class Unanswered {
  readonly #callback: AckCallback | undefined;
  readonly #ticket: Ticket;
  readonly #sentMs = elapsedMs();

  constructor(type: string, callback: AckCallback | undefined) {
    this.#callback = callback;
    this.#ticket = captureTicket(type, this);
  }

  get ageMs(): number {
    return elapsedMs() - this.#sentMs;
  }

  settle(error: Error | null, ...results: unknown[]): void {
    const outer = currentContext();
    enterTicket(this.#ticket);
    this.#callback?.(error, ...results);
    finishTicket(this.#ticket);
    setContext(outer);
  }

  cancelPing(): void {
    nextTick(() => this.settle(http2Error('PING_CANCEL')));
  }
}
