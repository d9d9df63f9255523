// MessageEvent, which WebSocket and message ports both fire.
import { Event, type EventInit } from '../events/event.ts';
import { defineInterface } from '../events/web_interface.ts';
import {
  isIterable,
  noMembers,
  notInstance,
  shown,
  toDictionary,
  tooFewArguments,
  toUsvString,
} from '../fetch/conversions.ts';

export interface MessageEventInit extends EventInit {
  data?: unknown;
  origin?: string | undefined;
  lastEventId?: string | undefined;
  source?: object | null | undefined;
  ports?: Iterable<object> | undefined;
}

const where = 'MessageEvent constructor';
const noPorts: readonly object[] = Object.freeze([]);
let isPort = (_value: unknown): boolean => false;

/** Called by the module that defines MessagePort. Until it loads, nothing can be one. */
export function recognizePortsWith(test: (value: unknown) => boolean): void {
  isPort = test;
}

function toPort(value: unknown, name: string): object {
  if (!isPort(value)) throw notInstance(where, `eventInitDict.${name}`, value, 'MessagePort');
  return value as object;
}

function toPorts(value: unknown): readonly object[] {
  if (!isIterable(value)) throw new TypeError(`${where}: eventInitDict.ports (${shown(value)}) is not iterable.`);
  return Object.freeze(Array.from(value, (port, index) => toPort(port, `ports[${index}]`)));
}

/** For the runtime's own events: nothing is converted or checked. */
export let messageEvent: (type: string, data: unknown, origin?: string, ports?: readonly object[]) => MessageEvent;

export class MessageEvent extends Event {
  #data: unknown = null;
  #origin = '';
  #lastEventId = '';
  #source: object | null = null;
  #ports = noPorts;

  static {
    messageEvent = (type, data, origin = '', ports = noPorts) => {
      const event = new MessageEvent(type);
      event.#data = data;
      event.#origin = origin;
      if (ports.length > 0) event.#ports = Object.freeze(ports);
      return event;
    };
  }

  constructor(type: string, given: MessageEventInit | null | undefined = undefined) {
    if (arguments.length === 0) throw tooFewArguments(where, 1, 0);
    const init = toDictionary(given, where);
    super(type, given);
    if (init !== noMembers) this.#take(init);
  }

  #take({ data = null, origin = '', lastEventId = '', source = null, ports }: MessageEventInit): void {
    this.#data = data;
    this.#origin = toUsvString(origin);
    this.#lastEventId = `${lastEventId}`;
    this.#source = source === null ? null : toPort(source, 'source');
    this.#ports = ports === undefined ? noPorts : toPorts(ports);
  }

  get data(): unknown {
    return this.#data;
  }

  get origin(): string {
    return this.#origin;
  }

  get lastEventId(): string {
    return this.#lastEventId;
  }

  get source(): object | null {
    return this.#source;
  }

  get ports(): readonly object[] {
    return this.#ports;
  }

  initMessageEvent(type: string, ...rest: unknown[]): void {
    if (arguments.length === 0) throw tooFewArguments('MessageEvent.initMessageEvent', 1, 0);
    if (this.eventPhase !== 0) return;
    const [bubbles, cancelable, data, origin, lastEventId, source, ports] = rest;
    this.#take({ data, origin, lastEventId, source, ports } as MessageEventInit);
    this.initEvent(type, Boolean(bubbles), Boolean(cancelable));
  }
}
defineInterface(MessageEvent);
