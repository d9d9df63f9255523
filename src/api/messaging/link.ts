// One end of a channel, as the library uses it: plain callbacks, with no events. MessagePort,
// BroadcastChannel, Worker and transferred streams are each built on one.
import { asResource, currentContext, isTracked, setContext } from '../../engine/async_context.ts';
import { drain } from '../../engine/door.ts';
import { type ActiveHandle, handleClosed, handleOpened } from '../process/resources.ts';
import { arrivals } from '../v8/clone_protocol.ts';
import type { Transfers } from '../v8/serialization_binding.js';
import type { PortHandle } from './port_binding.js';
import * as native from './port_binding.js';

export interface Receiver {
  /** `moved` holds what was transferred with the value. */
  message(value: never, moved: object[] | undefined): void;
  /** A message could not be unpacked. */
  failure?(error: unknown): void;
  closed?(): void;
}

const nothing = {};

export class Link implements ActiveHandle {
  readonly resourceType = 'MessagePort';
  /** The object that the program holds. */
  owner: object | undefined;
  readonly handle: PortHandle;
  readonly #receiver: Receiver;
  readonly #nothing: object;
  #flows = false;
  #isReferenced = false;

  /** Messages are made in the context of `local`. They wait until setFlowing(true). */
  constructor(handle: PortHandle, receiver: Receiver, local: object = nothing) {
    this.handle = handle;
    this.#receiver = receiver;
    this.#nothing = local;
    handleOpened(this);
    const onClosed = () => {
      this.#isReferenced = false;
      handleClosed(this);
      receiver.closed?.();
    };
    asResource('MESSAGEPORT', this, () => native.attach(handle, (count) => this.#deliver(count), onClosed));
  }

  /** One entry into JavaScript serves many messages, with ticks and microtasks after each. */
  #deliver(count: number): void {
    const context = currentContext();
    for (let left = isTracked() ? 1 : count; this.deliverOne() && --left > 0; setContext(context)) {
      drain();
      if (!this.#flows) return;
    }
  }

  /** False if no message waited. */
  deliverOne(): boolean {
    let value: unknown;
    arrivals.objects = undefined;
    try {
      value = native.receive(this.handle, this.#nothing);
    } catch (error) {
      this.#receiver.failure?.(error);
      return true;
    }
    if (value === this.#nothing) return false;
    const moved = arrivals.objects;
    arrivals.objects = undefined;
    this.#receiver.message(value as never, moved);
    return true;
  }

  /** The next message, which then goes to no one else. */
  take(): { message: unknown } | undefined {
    const message = native.receive(this.handle, this.#nothing);
    arrivals.objects = undefined;
    return message === this.#nothing ? undefined : { message };
  }

  /** False if no one will receive it. */
  send(value: unknown, transfers?: Transfers): boolean {
    return native.send(this.handle, value, transfers);
  }

  setFlowing(flows: boolean): this {
    this.#flows = flows;
    native.setFlowing(this.handle, flows);
    return this;
  }

  setReferenced(holdsLoop: boolean): this {
    native.setReferenced(this.handle, holdsLoop);
    this.#isReferenced = holdsLoop && this.isOpen;
    return this;
  }

  hasRef(): boolean {
    return this.#isReferenced;
  }

  describe(): [name: string, details: string] {
    return ['message port', ''];
  }

  get isOpen(): boolean {
    return native.isOpen(this.handle);
  }

  close(): void {
    native.close(this.handle);
  }
}
