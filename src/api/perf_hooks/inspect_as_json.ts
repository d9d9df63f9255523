import { inspectCustom } from '../../engine/symbols.ts';

type Inspect = (value: unknown, options: object) => string;

/** Has util.inspect show instances as their class's name and their toJSON(). */
export function inspectAsJson(Class: { prototype: { toJSON(): object } }, name?: string): void {
  function show(this: { toJSON(): object }, depth: number, options: { depth: number | null }, inspect: Inspect) {
    if (depth < 0) return this;
    const inner = { ...options, depth: options.depth === null ? null : options.depth - 1 };
    return `${name ?? this.constructor.name} ${inspect(this.toJSON(), inner)}`;
  }
  Object.defineProperty(Class.prototype, inspectCustom, { value: show, writable: true, configurable: true });
}
