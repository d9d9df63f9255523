// structuredClone. V8 copies the language's own types; a class of the library has a cloneMethod.
import { codedError, missingArgs } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { cloneMethod } from '../../engine/symbols.ts';
import { process } from '../process/process.ts';

import { isArrayBuffer } from '../util/types.ts';
import { cloneValue, isDetachable } from './serialization_binding.js';

const exceptions = lazy(() => import('../events/dom_exception.ts'));
const streams = lazy(() => import('../webstream/transfer.ts'));

type Replace = (instance: object) => object | undefined;

export function refuse(message: string): never {
  throw new (exceptions().DOMException)(message, 'DataCloneError');
}

export function moveBuffer(buffer: ArrayBuffer): ArrayBuffer {
  try {
    return ArrayBuffer.prototype.transfer.call(buffer);
  } catch {
    return refuse('Cannot transfer object of unsupported type.');
  }
}

export function copyInstance(instance: object, replace: Replace | undefined): object {
  if (instance === process.env) return { ...instance };
  const copy: unknown = replace?.(instance) ?? Reflect.get(instance, cloneMethod)?.call(instance);
  if (Object(copy) === copy) return copy as object;
  if (streams().isTransferableStream(instance)) {
    refuse('Object that needs transfer was found in message but not listed in transferList');
  }
  return refuse('Cannot clone object of unsupported type.');
}

function unconvertible(what: string, type: string): Error {
  return codedError(TypeError, 'ERR_INVALID_ARG_TYPE', `Failed to execute 'structuredClone': ${what} ${type}`);
}

function transferListOf(options: unknown): object[] {
  if (Object(options) !== options) throw unconvertible('Options', 'cannot be converted to a dictionary');
  const { transfer = [] } = options as { transfer?: Iterable<object> };
  if (Object(transfer) !== transfer || !(Symbol.iterator in transfer)) {
    throw unconvertible('transfer in Options', 'cannot be converted to sequence.');
  }
  const list = [...transfer];
  const stray = list.findIndex((item) => Object(item) !== item);
  if (stray >= 0) throw unconvertible(`transfer in Options[${stray}]`, 'is not an object.');
  return list;
}

function cloneWithTransfer<T>(value: T, list: object[]): T {
  if (new Set(list).size < list.length) refuse('Transfer list contains duplicate ArrayBuffer');
  const buffers = list.filter((item) => isArrayBuffer(item)) as ArrayBuffer[];
  for (const buffer of buffers) {
    if (buffer.detached) refuse('An ArrayBuffer is detached and could not be cloned');
    if (!isDetachable(buffer)) refuse('Cannot transfer object of unsupported type.');
  }
  const others = new Set(list.filter((item) => !isArrayBuffer(item)));
  for (const item of others) {
    if (!streams().isTransferableStream(item)) refuse('Found invalid object in transferList.');
    streams().assertTransferable(item);
  }
  const move = (item: object) => (others.delete(item) ? streams().transferStream(item, structuredClone) : undefined);
  const copy = cloneValue(value, buffers, move);
  for (const unmentioned of others) move(unmentioned);
  return copy;
}

export function structuredClone<T>(value: T, options: unknown = undefined): T {
  if (arguments.length === 0) throw missingArgs('value');
  if (options !== undefined && options !== null) return cloneWithTransfer(value, transferListOf(options));
  return Object(value) === value || typeof value === 'symbol' ? cloneValue(value, []) : value;
}
