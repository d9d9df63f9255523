// The toWeb and fromWeb functions of node:stream: their argument checks, around to_web.ts and from_web.ts.
import { invalidArgType, invalidArgValue } from '../../engine/errors.ts';
import { validateBoolean, validateObject, validateOneOf } from '../../engine/validate.ts';
import { warnDeprecated } from '../../engine/warnings.ts';
import { normalizeEncoding } from '../buffer/encodings.ts';
import { Duplex } from '../stream/duplex.ts';
import type { DuplexOptions } from '../stream/options.ts';
import { Readable } from '../stream/readable.ts';
import { isDestroyed, isReadable } from '../stream/status.ts';
import { Writable } from '../stream/writable.ts';
import { destroyHook, readingSide, writingSide } from './from_web.ts';
import { isReadableStream, ReadableStream } from './readable_stream.ts';
import { type Bridging, bridgeReadable, bridgeWritable } from './to_web.ts';
import type { StreamPair } from './transform_stream.ts';
import { type WritableStream, writableCoreOf } from './writable_stream.ts';

type NodeStreamLike = { _readableState?: unknown; _writableState?: unknown; write?: unknown; on?: unknown } | undefined;

function checkedReadable(value: unknown, name: string): ReadableStream {
  if (!isReadableStream(value)) throw invalidArgType(name, 'ReadableStream', value);
  return value;
}

function checkedWritable(value: unknown, name: string): WritableStream {
  if (writableCoreOf(value) === undefined) throw invalidArgType(name, 'WritableStream', value);
  return value as WritableStream;
}

function checkedOptions(options: unknown): DuplexOptions {
  validateObject(options, 'options');
  const { highWaterMark, encoding, signal, allowHalfOpen = false, ...rest } = options as DuplexOptions;
  const { objectMode = false, decodeStrings = true } = rest;
  if (encoding !== undefined && !normalizeEncoding(encoding)) throw invalidArgValue('options.encoding', encoding);
  validateBoolean(objectMode, 'options.objectMode');
  validateBoolean(decodeStrings, 'options.decodeStrings');
  return { highWaterMark, encoding, signal, allowHalfOpen, objectMode, decodeStrings };
}

export function readableFromWeb(web: unknown, options: unknown = {}): Readable {
  const source = checkedReadable(web, 'readableStream');
  const checked = checkedOptions(options);
  const side = readingSide(source, () => stream);
  const stream: Readable = new Readable({ ...checked, ...side.hooks, destroy: destroyHook(side) });
  return stream;
}

export function writableFromWeb(web: unknown, options: unknown = {}): Writable {
  const sink = checkedWritable(web, 'writableStream');
  const checked = checkedOptions(options);
  const side = writingSide(sink, () => stream);
  const stream: Writable = new Writable({ ...checked, ...side.hooks, destroy: destroyHook(side) });
  return stream;
}

export function duplexFromWeb(pair: unknown = {}, options: unknown = {}): Duplex {
  validateObject(pair, 'pair');
  const source = checkedReadable((pair as StreamPair).readable, 'pair.readable');
  const sink = checkedWritable((pair as StreamPair).writable, 'pair.writable');
  const checked = checkedOptions(options);
  const writing = writingSide(sink, () => stream as unknown as Writable);
  const reading = readingSide(source, () => stream);
  const destroy = destroyHook(writing, reading);
  const stream: Duplex = new Duplex({ ...checked, ...writing.hooks, ...reading.hooks, destroy });
  return stream;
}

export function readableToWeb(stream: unknown, options: unknown = {}): ReadableStream {
  if (typeof (stream as NodeStreamLike)?._readableState !== 'object') {
    throw invalidArgType('streamReadable', 'stream.Readable', stream);
  }
  validateObject(options, 'options');
  const { strategy, type } = options as Bridging;
  validateOneOf(type, 'options.type', ['bytes', undefined]);
  return bridgeReadable(stream as Readable, { strategy, type });
}

export function writableToWeb(stream: unknown): WritableStream {
  // By its methods, because an HTTP response is no Writable.
  const { write, on } = (stream as NodeStreamLike) ?? {};
  if (typeof write !== 'function' || typeof on !== 'function') {
    throw invalidArgType('streamWritable', 'stream.Writable', stream);
  }
  return bridgeWritable(stream as Writable, {});
}

export function duplexToWeb(stream: unknown, options: unknown = {}): StreamPair {
  const { _readableState, _writableState } = (stream as NodeStreamLike) ?? {};
  if (typeof _readableState !== 'object' || typeof _writableState !== 'object') {
    throw invalidArgType('duplex', 'stream.Duplex', stream);
  }
  validateObject(options, 'options');
  const { readableType, type: oldType } = options as { readableType?: unknown; type?: unknown };
  if (readableType === undefined && oldType !== undefined) {
    warnDeprecated(
      'DEP0201',
      "Passing 'options.type' to Duplex.toWeb() is deprecated. " +
        "To specify the ReadableStream type, use 'options.readableType'.",
    );
  }
  const type = readableType ?? oldType;
  const canRead = !isDestroyed(stream) && isReadable(stream);
  const readable = canRead ? readableToWeb(stream, { type }) : new ReadableStream({ type });
  if (!canRead) readable.cancel();
  return { writable: writableToWeb(stream), readable };
}
