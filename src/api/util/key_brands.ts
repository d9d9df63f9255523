// How util.types and deep equality know crypto's keys without loading crypto, which registers each key it makes.

export const keyObjects = new WeakSet<object>();
/** Each CryptoKey, with the KeyObject that holds its material. */
export const cryptoKeys = new WeakMap<object, object>();

export const isKeyObject = (value: unknown): boolean => keyObjects.has(value as object);
export const isCryptoKey = (value: unknown): boolean => cryptoKeys.has(value as object);
