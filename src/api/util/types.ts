// util.types. Typed arrays are told apart in JavaScript, where V8 inlines the check; the rest ask V8.
import { typedArrayName } from './intrinsics.ts';
import { Kind } from './kinds.ts';
import { hasKind, kindOf } from './values_binding.js';

export { isAsyncFunction, isGeneratorFunction, isProxy } from './values_binding.js';

function is(value: unknown, kind: number): boolean {
  return typeof value === 'object' && value !== null && hasKind(value, kind);
}

export const isArgumentsObject = (value: unknown): value is IArguments => is(value, Kind.arguments);
export const isArrayBuffer = (value: unknown): value is ArrayBuffer => is(value, Kind.arrayBuffer);
export const isSharedArrayBuffer = (value: unknown): value is SharedArrayBuffer => is(value, Kind.sharedArrayBuffer);
export const isAnyArrayBuffer = (value: unknown): value is ArrayBufferLike =>
  isArrayBuffer(value) || isSharedArrayBuffer(value);
export const isGeneratorObject = (value: unknown): boolean => is(value, Kind.generator);
export const isBigIntObject = (value: unknown): boolean => is(value, Kind.bigint);
export const isBooleanObject = (value: unknown): boolean => is(value, Kind.boolean);
export const isNumberObject = (value: unknown): boolean => is(value, Kind.number);
export const isStringObject = (value: unknown): boolean => is(value, Kind.string);
export const isSymbolObject = (value: unknown): boolean => is(value, Kind.symbol);
export const isDataView = (value: unknown): value is DataView => is(value, Kind.dataView);
export const isDate = (value: unknown): value is Date => is(value, Kind.date);
export const isExternal = (value: unknown): boolean => is(value, Kind.external);
export const isMap = (value: unknown): value is Map<unknown, unknown> => is(value, Kind.map);
export const isMapIterator = (value: unknown): boolean => is(value, Kind.mapIterator);
export const isSet = (value: unknown): value is Set<unknown> => is(value, Kind.set);
export const isSetIterator = (value: unknown): boolean => is(value, Kind.setIterator);
export const isWeakMap = (value: unknown): boolean => is(value, Kind.weakMap);
export const isWeakSet = (value: unknown): boolean => is(value, Kind.weakSet);
export const isModuleNamespaceObject = (value: unknown): boolean => is(value, Kind.namespace);
export const isNativeError = (value: unknown): value is Error => is(value, Kind.error);
export const isPromise = (value: unknown): value is Promise<unknown> => is(value, Kind.promise);
export const isRegExp = (value: unknown): value is RegExp => is(value, Kind.regExp);
export const isBoxedPrimitive = (value: unknown): boolean => typeof value === 'object' && kindOf(value) >= Kind.number;

export const isArrayBufferView = ArrayBuffer.isView;
export const isTypedArray = (value: unknown): value is ArrayBufferView & ArrayLike<number | bigint> =>
  typedArrayName(value) !== undefined;
export const isUint8Array = (value: unknown): value is Uint8Array => typedArrayName(value) === 'Uint8Array';
export const isUint8ClampedArray = (value: unknown): value is Uint8ClampedArray =>
  typedArrayName(value) === 'Uint8ClampedArray';
export const isUint16Array = (value: unknown): value is Uint16Array => typedArrayName(value) === 'Uint16Array';
export const isUint32Array = (value: unknown): value is Uint32Array => typedArrayName(value) === 'Uint32Array';
export const isInt8Array = (value: unknown): value is Int8Array => typedArrayName(value) === 'Int8Array';
export const isInt16Array = (value: unknown): value is Int16Array => typedArrayName(value) === 'Int16Array';
export const isInt32Array = (value: unknown): value is Int32Array => typedArrayName(value) === 'Int32Array';
export const isFloat16Array = (value: unknown): boolean => typedArrayName(value) === 'Float16Array';
export const isFloat32Array = (value: unknown): value is Float32Array => typedArrayName(value) === 'Float32Array';
export const isFloat64Array = (value: unknown): value is Float64Array => typedArrayName(value) === 'Float64Array';
export const isBigInt64Array = (value: unknown): value is BigInt64Array => typedArrayName(value) === 'BigInt64Array';
export const isBigUint64Array = (value: unknown): value is BigUint64Array => typedArrayName(value) === 'BigUint64Array';

export { isCryptoKey, isKeyObject } from './key_brands.ts';
