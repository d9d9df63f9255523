// A function that records its calls. It is a proxy, so that it keeps the original's name, length and prototype.
import { type AnyFunction, validateFunction, validateInteger } from '../../engine/validate.ts';

interface Call {
  arguments: unknown[];
  error: unknown;
  result: unknown;
  stack: Error;
  target: unknown;
  this: unknown;
}

export interface Plot {
  original: AnyFunction;
  implementation: AnyFunction;
  /** After this many calls the original is back. */
  times: number;
  /** For a method: puts the original back on its object. */
  putBack?: () => void;
}

/** The implementations for single calls or accesses, by their index. */
export class OneOffs<T> extends Map<number, T> {
  schedule(value: T, index: number | undefined, next: number, name: string): void {
    const at = index ?? next;
    validateInteger(at, name, next);
    this.set(at, value);
  }

  take(index: number, otherwise: T): T {
    const value = this.has(index) ? (this.get(index) as T) : otherwise;
    this.delete(index);
    return value;
  }
}

export class MockFunctionContext {
  readonly #plot: Plot;
  readonly #oneOffs = new OneOffs<AnyFunction>();
  #calls: Call[] = [];

  constructor(plot: Plot) {
    this.#plot = plot;
  }

  static spyFor(context: MockFunctionContext): AnyFunction {
    return new Proxy(context.#plot.original, {
      apply: (_, receiver, args) =>
        context.#record(args, undefined, receiver, (fn) => Reflect.apply(fn, receiver, args)),
      construct: (target, args, newTarget) =>
        context.#record(args, target, undefined, (fn) => Reflect.construct(fn, args, newTarget)) as object,
      get: (target, key, receiver) => (key === 'mock' ? context : Reflect.get(target, key, receiver)),
    });
  }

  #record(args: unknown[], target: unknown, receiver: unknown, run: (fn: AnyFunction) => unknown): unknown {
    const index = this.#calls.length;
    const implementation = this.#oneOffs.take(index, this.#plot.implementation);
    if (index + 1 === this.#plot.times) this.restore();
    const call: Call = {
      arguments: args,
      error: undefined,
      result: undefined,
      stack: new Error(),
      target,
      this: receiver,
    };
    try {
      call.result = run(implementation);
      if (target !== undefined) call.this = call.result;
      return call.result;
    } catch (error) {
      call.error = error;
      throw error;
    } finally {
      this.#calls.push(Object.setPrototypeOf(call, null));
    }
  }

  get calls(): Call[] {
    return [...this.#calls];
  }

  callCount(): number {
    return this.#calls.length;
  }

  mockImplementation(implementation: AnyFunction): void {
    validateFunction(implementation, 'implementation');
    this.#plot.implementation = implementation;
  }

  mockImplementationOnce(implementation: AnyFunction, onCall?: number): void {
    validateFunction(implementation, 'implementation');
    this.#oneOffs.schedule(implementation, onCall, this.#calls.length, 'onCall');
  }

  mockReturnValue(value: unknown): void {
    this.mockImplementation(() => value);
  }

  mockResolvedValue(value: unknown): void {
    this.mockImplementation(() => Promise.resolve(value));
  }

  mockRejectedValue(reason: unknown): void {
    this.mockImplementation(() => Promise.reject(reason));
  }

  mockThrownValue(error: unknown): void {
    this.mockImplementation(() => {
      throw error;
    });
  }

  restore(): void {
    const plot = this.#plot;
    if (plot.putBack === undefined) plot.implementation = plot.original;
    else plot.putBack();
  }

  resetCalls(): void {
    this.#calls = [];
  }
}
