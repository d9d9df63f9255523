// Symbols by which one API customises another without loading it.

export const inspectCustom: unique symbol = Symbol.for('nodejs.util.inspect.custom');
export const promisifyCustom: unique symbol = Symbol.for('nodejs.util.promisify.custom');
/** On a function whose callback gets several values: the keys under which util.promisify gathers them. */
export const promisifyNames: unique symbol = Symbol('promisifyNames');
/**
 * How a structured clone copies an instance (see api/v8/clone_protocol.ts); null if it must refuse.
 * C++ finds the symbol by its registered name.
 */
export const cloneMethod: unique symbol = Symbol.for('rondo.clone');
/** The same for a transfer list. Such a class also has a cloneMethod of null. */
export const transferMethod: unique symbol = Symbol('transferMethod');
