// Five channels that describe one traced call.
import { invalidArgType } from '../../engine/errors.ts';
import { validateFunction } from '../../engine/validate.ts';
import { Channel, channel, type Subscriber } from './channel.ts';

const stages = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'] as const;
type Stage = (typeof stages)[number];
type Traced<T> = (...args: never[]) => T;

export interface TraceContext {
  result?: unknown;
  error?: unknown;
  [detail: string]: unknown;
}

function channelFor(source: string | Record<Stage, Channel>, stage: Stage): Channel {
  if (typeof source === 'string') return channel(`tracing:${source}:${stage}`);
  if (typeof source !== 'object' || source === null) {
    throw invalidArgType('nameOrChannels', ['string', 'object', 'TracingChannel'], source);
  }
  if (source[stage] instanceof Channel) return source[stage];
  throw invalidArgType(`nameOrChannels.${stage}`, 'Channel', source[stage]);
}

export interface TracingChannel extends Readonly<Record<Stage, Channel>> {}

export class TracingChannel {
  constructor(nameOrChannels: string | Record<Stage, Channel>) {
    for (const stage of stages) Object.defineProperty(this, stage, { value: channelFor(nameOrChannels, stage) });
  }

  get hasSubscribers(): boolean {
    return (
      this.start.hasSubscribers ||
      this.end.hasSubscribers ||
      this.asyncStart.hasSubscribers ||
      this.asyncEnd.hasSubscribers ||
      this.error.hasSubscribers
    );
  }

  subscribe(handlers: Partial<Record<Stage, Subscriber>>): void {
    for (const stage of stages) if (handlers[stage]) this[stage].subscribe(handlers[stage]);
  }

  unsubscribe(handlers: Partial<Record<Stage, Subscriber>>): boolean {
    return stages.map((stage) => !handlers[stage] || this[stage].unsubscribe(handlers[stage])).every(Boolean);
  }

  #fail(context: TraceContext, error: unknown): void {
    context.error = error;
    this.error.publish(context);
  }

  /** The synchronous part of any traced call. */
  #trace<T>(context: TraceContext, call: () => T): T {
    return this.start.runStores(context, () => {
      try {
        return call();
      } catch (error) {
        this.#fail(context, error);
        throw error;
      } finally {
        this.end.publish(context);
      }
    });
  }

  traceSync<T>(fn: Traced<T>, context: TraceContext = {}, thisArg?: unknown, ...args: unknown[]): T {
    if (!this.hasSubscribers) return Reflect.apply(fn, thisArg, args);
    return this.#trace(context, () => (context.result = Reflect.apply(fn, thisArg, args)));
  }

  tracePromise<T>(
    fn: Traced<Promise<T>>,
    context: TraceContext = {},
    thisArg?: unknown,
    ...args: unknown[]
  ): Promise<T> {
    if (!this.hasSubscribers) return Reflect.apply(fn, thisArg, args);
    const settle = () => {
      this.asyncStart.publish(context);
      this.asyncEnd.publish(context);
    };
    const resolved = (result: T) => {
      context.result = result;
      settle();
      return result;
    };
    const rejected = (error: unknown) => {
      this.#fail(context, error);
      settle();
      throw error;
    };
    return this.#trace(context, () => Promise.resolve<T>(Reflect.apply(fn, thisArg, args)).then(resolved, rejected));
  }

  traceCallback<T>(fn: Traced<T>, position = -1, context: TraceContext = {}, thisArg?: unknown, ...args: unknown[]): T {
    if (!this.hasSubscribers) return Reflect.apply(fn, thisArg, args);
    const callback = args.at(position);
    validateFunction(callback, 'callback');
    const channels = this;
    function traced(this: unknown, ...results: unknown[]): unknown {
      if (results[0]) channels.#fail(context, results[0]);
      else context.result = results[1];
      return channels.asyncStart.runStores(context, () => {
        try {
          return Reflect.apply(callback as Traced<unknown>, this, results);
        } finally {
          channels.asyncEnd.publish(context);
        }
      });
    }
    return this.#trace(context, () => Reflect.apply(fn, thisArg, args.with(position, traced)));
  }
}

export function tracingChannel(nameOrChannels: string | Record<Stage, Channel>): TracingChannel {
  return new TracingChannel(nameOrChannels);
}
