// Symbols by which one API customises another without loading it.

export const inspectCustom: unique symbol = Symbol.for('nodejs.util.inspect.custom');
export const promisifyCustom: unique symbol = Symbol.for('nodejs.util.promisify.custom');
/** On a function whose callback gets several values: the keys under which util.promisify gathers them. */
export const promisifyNames: unique symbol = Symbol('promisifyNames');
/**
 * How structuredClone copies an instance: a method that returns the copy, or null if it must refuse.
 * C++ finds the symbol by its registered name.
 */
export const cloneMethod: unique symbol = Symbol.for('rondo.clone');
