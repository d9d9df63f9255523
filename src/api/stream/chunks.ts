// The chunks of a stream that is not in object mode: Buffers, or strings once it has an encoding.
import { Buffer, FastBuffer } from '../buffer/buffer.ts';
import type { Queue } from './queue.ts';

export type Chunk = Buffer | string;

export function bufferOver(view: ArrayBufferView): Buffer {
  return new FastBuffer(view.buffer as ArrayBuffer, view.byteOffset, view.byteLength);
}

/** Removes exactly `amount` bytes or characters, which the queue must hold. It copies only to join chunks. */
export function takeAmount(queue: Queue<Chunk>, amount: number): Chunk {
  const first = takeAtMost(queue, amount);
  if (first.length === amount) return first;
  if (typeof first === 'string') {
    let text = first;
    while (text.length < amount) text += takeAtMost(queue, amount - text.length);
    return text;
  }
  const joined = Buffer.allocUnsafe(amount);
  joined.set(first);
  for (let filled = first.length; filled < amount; ) {
    const part = takeAtMost(queue, amount - filled) as Buffer;
    joined.set(part, filled);
    filled += part.length;
  }
  return joined;
}

function takeAtMost(queue: Queue<Chunk>, amount: number): Chunk {
  const chunk = queue.shift();
  if (chunk.length <= amount) return chunk;
  queue.unshift(typeof chunk === 'string' ? chunk.slice(amount) : chunk.subarray(amount));
  return typeof chunk === 'string' ? chunk.slice(0, amount) : chunk.subarray(0, amount);
}
