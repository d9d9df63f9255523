import { Event, type EventInit } from '../events/event.ts';
import { defineInterface } from '../events/web_interface.ts';
import { toDictionary, tooFewArguments, toUnsignedShort, toUsvString } from '../fetch/conversions.ts';

export class CloseEvent extends Event {
  readonly #wasClean: boolean;
  readonly #code: number;
  readonly #reason: string;

  constructor(type: string, init: unknown = undefined) {
    if (arguments.length === 0) throw tooFewArguments('CloseEvent constructor', 1, 0);
    const { code = 0, reason = '', wasClean } = toDictionary(init, 'CloseEvent constructor');
    super(type, init as EventInit);
    this.#wasClean = Boolean(wasClean);
    this.#code = toUnsignedShort(code);
    this.#reason = toUsvString(reason);
  }

  get wasClean(): boolean {
    return this.#wasClean;
  }

  get code(): number {
    return this.#code;
  }

  get reason(): string {
    return this.#reason;
  }
}
defineInterface(CloseEvent);
