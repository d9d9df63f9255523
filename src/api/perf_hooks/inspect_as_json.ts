import { inspectCustom } from '../../engine/symbols.ts';

type Inspect = (value: unknown, options: object) => string;

/** Has util.inspect show instances as their class's name and their toJSON(), or other fields. */
export function inspectAsJson<T extends { toJSON(): object }>(
  Class: { prototype: T },
  name?: string,
  fieldsOf = (instance: T) => instance.toJSON(),
): void {
  function show(this: T, depth: number, options: { depth: number | null }, inspect: Inspect) {
    if (depth < 0) return this;
    const inner = { ...options, depth: options.depth === null ? null : options.depth - 1 };
    return `${name ?? this.constructor.name} ${inspect(fieldsOf(this), inner)}`;
  }
  Object.defineProperty(Class.prototype, inspectCustom, { value: show, writable: true, configurable: true });
}
