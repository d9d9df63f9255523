import { Event, type EventInit } from '../events/event.ts';
import { defineInterface } from '../events/web_interface.ts';
import { toDictionary, tooFewArguments, toUsvString } from '../fetch/conversions.ts';

export class ErrorEvent extends Event {
  readonly #message: string;
  readonly #filename: string;
  readonly #lineno: number;
  readonly #colno: number;
  readonly #error: unknown;

  constructor(type: string, init?: unknown) {
    if (arguments.length === 0) throw tooFewArguments('ErrorEvent constructor', 1, 0);
    const { colno, error, filename = '', lineno, message = '' } = toDictionary(init, 'ErrorEvent constructor');
    super(type, init as EventInit);
    this.#message = `${message}`;
    this.#filename = toUsvString(filename);
    this.#lineno = (lineno as number) >>> 0;
    this.#colno = (colno as number) >>> 0;
    this.#error = error;
  }

  get message(): string {
    return this.#message;
  }

  get filename(): string {
    return this.#filename;
  }

  get lineno(): number {
    return this.#lineno;
  }

  get colno(): number {
    return this.#colno;
  }

  get error(): unknown {
    return this.#error;
  }
}
defineInterface(ErrorEvent);
