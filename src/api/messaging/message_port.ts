// MessagePort and MessageChannel. A port flows, and keeps the loop alive, while it has a 'message' listener.
import { codedError } from '../../engine/errors.ts';
import { cloneMethod, inspectCustom, transferMethod } from '../../engine/symbols.ts';
import { Event } from '../events/event.ts';
import { defineEventHandler, dispatchValue, listenersChanged } from '../events/event_target.ts';
import { withMembersOf } from '../events/legacy_constructor.ts';
import { eventFor, NodeEventTarget } from '../events/node_event_target.ts';
import { defineInterface, type InspectDepth, showFields } from '../events/web_interface.ts';
import { type Departure, refuse } from '../v8/clone_protocol.ts';
import { messageEvent as makeEvent, recognizePortsWith } from '../websocket/message_event.ts';
import { Link } from './link.ts';
import { openChannel, type PortHandle } from './port_binding.js';
import { portLinks, postThrough } from './transfer_list.ts';

export const isMessagePort = (value: unknown): boolean => portLinks.has(value as object);

recognizePortsWith(isMessagePort);

let linkOf: (port: Port) => Link;

function messageEvent(type: string, data: unknown, moved?: object[]): Event {
  return makeEvent(type, data, '', moved?.filter(isMessagePort));
}

/** Makes an event only for a listener that needs one. */
function announce(port: Port, value: unknown, moved: object[] | undefined): void {
  dispatchValue(port, 'message', value, () => messageEvent('message', value, moved));
}

class Port extends NodeEventTarget {
  readonly #link: Link;

  static {
    linkOf = (port) => {
      if (Object(port) !== port || !(#link in port)) throw new TypeError('Illegal invocation');
      return port.#link;
    };
  }

  constructor(handle: PortHandle) {
    super();
    this.#link = new Link(handle, {
      message: (value, moved) => announce(this, value, moved),
      failure: (error) => this.emit('messageerror', error),
      closed: () => this.dispatchEvent(new Event('close')),
    });
    this.#link.owner = this;
    portLinks.set(this, this.#link);
  }

  postMessage(value: unknown, transferList?: unknown): true | undefined {
    const link = linkOf(this);
    if (arguments.length === 0) {
      throw codedError(TypeError, 'ERR_MISSING_ARGS', 'Not enough arguments to MessagePort.postMessage');
    }
    return postThrough(link, value, transferList) || undefined;
  }

  start(): void {
    linkOf(this).setFlowing(true);
  }

  ref(): void {
    linkOf(this).setReferenced(true);
  }

  unref(): void {
    linkOf(this).setReferenced(false);
  }

  hasRef(): boolean {
    return linkOf(this).hasRef();
  }

  close(callback?: () => void): void {
    if (typeof callback === 'function') this.once('close', callback);
    linkOf(this).close();
  }

  #hasListener = false;

  override [listenersChanged](type: string, count: number): void {
    if (type !== 'message' || this.#hasListener === count > 0) return;
    this.#hasListener = count > 0;
    this.#link.setFlowing(count > 0).setReferenced(count > 0);
  }

  override [eventFor](type: string, value: unknown): Event {
    return type === 'message' || type === 'messageerror' ? messageEvent(type, value) : super[eventFor](type, value);
  }

  [transferMethod](): Departure {
    const link = linkOf(this);
    if (!link.isOpen) refuse('MessagePort in transfer list is already detached');
    return () => ['MessagePort', link.handle];
  }

  override [inspectCustom](depth: number, options: InspectDepth): string {
    const link = portLinks.get(this);
    return showFields(this, link?.isOpen ? { active: true, refed: link.hasRef() } : { active: false }, depth, options);
  }
}

export type MessagePort = Port;
export const MessagePort = withMembersOf(
  Port,
  function MessagePort() {
    throw codedError(TypeError, 'ERR_CONSTRUCT_CALL_INVALID', 'Constructor cannot be called');
  },
  'MessagePort',
);
defineInterface(MessagePort);
defineEventHandler(Port.prototype, 'message');
defineEventHandler(Port.prototype, 'messageerror');
Object.defineProperty(Port.prototype, cloneMethod, { value: null });

export const portOf = (handle: PortHandle): MessagePort => new Port(handle);

export function MessageChannel(this: { port1: MessagePort; port2: MessagePort }): void {
  if (new.target === undefined) {
    throw codedError(TypeError, 'ERR_CONSTRUCT_CALL_REQUIRED', 'Cannot call constructor without `new`');
  }
  [this.port1, this.port2] = openChannel().map(portOf);
}
