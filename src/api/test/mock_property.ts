// A property that records its reads and writes.
import { invalidArgValue } from '../../engine/errors.ts';
import { OneOffs } from './mock_function.ts';

interface Access {
  type: 'get' | 'set';
  value: unknown;
  stack: Error;
}

export class MockPropertyContext {
  readonly #object: object;
  readonly #name: string | symbol;
  readonly #original: PropertyDescriptor;
  readonly #oneOffs = new OneOffs<unknown>();
  #value: unknown;
  #accesses: Access[] = [];

  /** With no replacement, the property keeps its value. */
  constructor(object: object, name: string | symbol, replacement: unknown[]) {
    const original = Object.getOwnPropertyDescriptor(object, name);
    if (original === undefined) throw invalidArgValue('propertyName', name, 'is not a property of the object');
    this.#object = object;
    this.#name = name;
    this.#original = original;
    this.#value = replacement.length > 0 ? replacement[0] : Reflect.get(object, name);
    Object.defineProperty(object, name, {
      get: () => this.#record('get', this.#value),
      set: (value) => this.mockImplementation(value),
    });
  }

  #record(type: Access['type'], usual: unknown): unknown {
    const value = this.#oneOffs.take(this.#accesses.length, usual);
    this.#accesses.push(Object.setPrototypeOf({ type, value, stack: new Error() }, null));
    return value;
  }

  get accesses(): Access[] {
    return [...this.#accesses];
  }

  accessCount(): number {
    return this.#accesses.length;
  }

  mockImplementation(value: unknown): void {
    if (this.#original.writable === false) throw invalidArgValue('propertyName', this.#name, 'cannot be set');
    this.#value = this.#record('set', value);
  }

  mockImplementationOnce(value: unknown, onAccess?: number): void {
    this.#oneOffs.schedule(value, onAccess, this.#accesses.length, 'onAccess');
  }

  resetAccesses(): void {
    this.#accesses = [];
  }

  restore(): void {
    Object.defineProperty(this.#object, this.#name, this.#original);
  }
}
