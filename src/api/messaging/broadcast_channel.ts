// BroadcastChannel: every open channel of one name, on any thread, gets what the others post.
import { invalidThis, missingArgs } from '../../engine/errors.ts';
import { inspectCustom } from '../../engine/symbols.ts';
import { DOMException } from '../events/dom_exception.ts';
import { defineEventHandler, EventTarget } from '../events/event_target.ts';
import { defineInterface, type InspectDepth, showFields } from '../events/web_interface.ts';
import { messageEvent } from '../websocket/message_event.ts';
import { Link } from './link.ts';
import { joinGroup } from './port_binding.js';

/** Undefined for anything but a BroadcastChannel. */
export let broadcastLinkOf: (value: unknown) => Link | undefined;

function own(channel: unknown): Link {
  const link = broadcastLinkOf(channel);
  if (link === undefined) throw invalidThis('BroadcastChannel');
  return link;
}

export class BroadcastChannel extends EventTarget {
  readonly #name: string;
  readonly #link: Link;

  static {
    broadcastLinkOf = (value) =>
      typeof value === 'object' && value !== null && #link in value ? value.#link : undefined;
  }

  constructor(name: unknown) {
    if (arguments.length === 0) throw missingArgs('name');
    super();
    this.#name = `${name}`;
    const fire = (type: string) => (data: unknown) => this.#link.isOpen && this.dispatchEvent(messageEvent(type, data));
    const receiver = { message: fire('message'), failure: fire('messageerror') };
    this.#link = new Link(joinGroup(`broadcast ${this.#name}`), receiver).setFlowing(true).setReferenced(true);
  }

  get name(): string {
    own(this);
    return this.#name;
  }

  postMessage(message: unknown): void {
    const link = own(this);
    if (arguments.length === 0) throw missingArgs('message');
    if (!link.isOpen) throw new DOMException('BroadcastChannel is closed.', 'InvalidStateError');
    link.send(message);
  }

  close(): void {
    own(this).close();
  }

  ref(): this {
    own(this).setReferenced(true);
    return this;
  }

  unref(): this {
    own(this).setReferenced(false);
    return this;
  }

  override [inspectCustom](depth: number, options: InspectDepth): string {
    return showFields(this, { name: this.name, active: own(this).isOpen }, depth, options);
  }
}
defineInterface(BroadcastChannel);
defineEventHandler(BroadcastChannel.prototype, 'message');
defineEventHandler(BroadcastChannel.prototype, 'messageerror');
