// One end of a channel, as the library uses it: plain callbacks, with no events. MessagePort,
// BroadcastChannel, Worker and transferred streams are each built on one.
import { reportResources } from '../process/resources.ts';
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

const referenced = new Set<Link>();
reportResources(() => Array.from(referenced, () => 'MessagePort'));

const nothing = {};

export class Link {
  readonly handle: PortHandle;
  readonly #receiver: Receiver;
  readonly #nothing: object;

  /** Messages are made in the context of `local`. They wait until setFlowing(true). */
  constructor(handle: PortHandle, receiver: Receiver, local: object = nothing) {
    this.handle = handle;
    this.#receiver = receiver;
    this.#nothing = local;
    native.attach(
      handle,
      () => this.deliverOne(),
      () => {
        referenced.delete(this);
        receiver.closed?.();
      },
    );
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
    native.setFlowing(this.handle, flows);
    return this;
  }

  setReferenced(holdsLoop: boolean): this {
    native.setReferenced(this.handle, holdsLoop);
    if (holdsLoop && this.isOpen) referenced.add(this);
    else referenced.delete(this);
    return this;
  }

  get isReferenced(): boolean {
    return referenced.has(this);
  }

  get isOpen(): boolean {
    return native.isOpen(this.handle);
  }

  close(): void {
    native.close(this.handle);
  }
}
