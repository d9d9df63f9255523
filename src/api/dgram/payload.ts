// What socket.send() may be given, as the bytes of one datagram.
import { invalidArgType } from '../../engine/errors.ts';
import { Buffer } from '../buffer/buffer.ts';
import { bytesOf, outOfBounds } from '../buffer/fast_buffer.ts';

const accepted = ['Buffer', 'TypedArray', 'DataView', 'string'];

function partOf(value: unknown, name: string, whole: unknown): Uint8Array {
  if (typeof value === 'string') return Buffer.from(value);
  if (ArrayBuffer.isView(value)) return bytesOf(value);
  throw invalidArgType(name, accepted, whole);
}

export function payloadOf(message: unknown): Uint8Array {
  if (!Array.isArray(message)) return partOf(message, 'buffer', message);
  return Buffer.concat(Array.from(message, (part) => partOf(part, 'buffer list arguments', message)));
}

export function sliceOf(message: unknown, offset: unknown, length: unknown): Uint8Array {
  const bytes = partOf(message, 'buffer', message);
  const start = Number(offset) >>> 0;
  const end = start + (Number(length) >>> 0);
  if (start > bytes.length) throw outOfBounds('offset');
  if (end > bytes.length) throw outOfBounds('length');
  return bytes.subarray(start, end);
}
