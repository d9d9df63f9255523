// The Runtime domain. An object is described, or given by value, but gets no id by which to ask about it again.
import { memoryUsage } from '../process/usage.ts';
import { isNativeError, isPromise } from '../util/types.ts';
import { Script } from '../vm/script.ts';
import { type Domain, invalidParameters } from './protocol.ts';

function describeObject(value: object): object {
  const className = value.constructor?.name ?? 'Object';
  if (typeof value === 'function') return { className, description: `${value}` };
  if (isNativeError(value)) return { subtype: 'error', className, description: value.stack };
  if (Array.isArray(value)) return { subtype: 'array', className, description: `${className}(${value.length})` };
  return { className, description: className };
}

function remoteObject(value: unknown, isByValue?: unknown): object {
  const type = typeof value;
  if (value === undefined) return { type };
  if (value === null) return { type, subtype: 'null', value };
  if (type === 'string' || type === 'boolean') return { type, value };
  if (type === 'symbol') return { type, description: String(value) };
  if (type === 'number' || type === 'bigint') {
    const description = Object.is(value, -0) ? '-0' : `${value}${type === 'bigint' ? 'n' : ''}`;
    const isPlain = Number.isFinite(value) && description !== '-0';
    return { type, ...(isPlain ? { value } : { unserializableValue: description }), description };
  }
  return { type, ...(isByValue ? { value: JSON.parse(JSON.stringify(value) ?? '{}') } : describeObject(value)) };
}

function thrown(error: unknown): object {
  const exception = remoteObject(error);
  return { result: exception, exceptionDetails: { text: 'Uncaught', exception } };
}

export function runtime(): Domain {
  return {
    enable() {},
    disable() {},
    evaluate({ expression, returnByValue, awaitPromise }) {
      if (typeof expression !== 'string') throw invalidParameters();
      const returned = (value: unknown) => ({ result: remoteObject(value, returnByValue) });
      try {
        const value = new Script(expression, { filename: '' }).runInThisContext({ displayErrors: false });
        return awaitPromise && isPromise(value) ? value.then(returned, thrown) : returned(value);
      } catch (error) {
        return thrown(error);
      }
    },
    getHeapUsage() {
      const { heapUsed, heapTotal, arrayBuffers } = memoryUsage();
      return { usedSize: heapUsed, totalSize: heapTotal, backingStorageSize: arrayBuffers };
    },
  };
}
