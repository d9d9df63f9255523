// An emitter whose listeners run in the async context in which it was made.
import { validateString } from '../../engine/validate.ts';
import { AsyncResource } from '../async_hooks/async_resource.ts';
import { type EmitterOptions, EventEmitter, type EventName } from './emitter.ts';

interface Options extends EmitterOptions {
  name?: string;
  triggerAsyncId?: number;
  requireManualDestroy?: boolean;
}

class EventEmitterReferencingAsyncResource extends AsyncResource {
  readonly #emitter: EventEmitter;

  constructor(emitter: EventEmitter, name: string, options: Options | undefined) {
    super(name, options);
    this.#emitter = emitter;
  }

  get eventEmitter(): EventEmitter {
    return this.#emitter;
  }
}

export class EventEmitterAsyncResource extends EventEmitter {
  readonly #resource: EventEmitterReferencingAsyncResource;

  constructor(given: Options | string | undefined = undefined) {
    const options = typeof given === 'string' ? { name: given } : given;
    if (new.target === EventEmitterAsyncResource) validateString(options?.name, 'options.name');
    super(options);
    this.#resource = new EventEmitterReferencingAsyncResource(this, options?.name || new.target.name, options);
  }

  override emit(type: EventName, ...args: unknown[]): boolean {
    return this.#resource.runInAsyncScope(super.emit, this, type, ...args);
  }

  emitDestroy(): void {
    this.#resource.emitDestroy();
  }

  get asyncId(): number {
    return this.#resource.asyncId();
  }

  get triggerAsyncId(): number {
    return this.#resource.triggerAsyncId();
  }

  get asyncResource(): AsyncResource {
    return this.#resource;
  }
}
