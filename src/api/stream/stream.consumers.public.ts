// Reads a whole Node stream, web stream or async iterable.
import { lazy } from '../../engine/lazy.ts';
import { Buffer } from '../buffer/buffer.ts';
import { bufferOver } from './chunks.ts';

const blobs = lazy(() => import('../buffer/blob.ts'));
const decoding = lazy(() => import('../encoding/text_decoder.ts'));

type Source = AsyncIterable<unknown>;

async function blob(source: Source): Promise<InstanceType<ReturnType<typeof blobs>['Blob']>> {
  const parts: unknown[] = [];
  for await (const chunk of source) parts.push(chunk);
  return new (blobs().Blob)(parts as never);
}

/** Converts as a Blob does, without the copy that going through one would cost. */
async function bytesOfPart(part: unknown): Promise<Uint8Array> {
  if (part instanceof ArrayBuffer) return new Uint8Array(part);
  return blobs().isBlob(part) ? await part.bytes() : Buffer.from(`${part}`);
}

async function bytes(source: Source): Promise<Uint8Array> {
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of source) {
    let part: Uint8Array;
    if (typeof chunk === 'string') part = Buffer.from(chunk);
    else part = ArrayBuffer.isView(chunk) ? bufferOver(chunk) : await bytesOfPart(chunk);
    parts.push(part);
    size += part.length;
  }
  const joined = new Uint8Array(size);
  let filled = 0;
  for (const part of parts) {
    joined.set(part, filled);
    filled += part.length;
  }
  return joined;
}

async function arrayBuffer(source: Source): Promise<ArrayBufferLike> {
  return (await bytes(source)).buffer;
}

async function buffer(source: Source): Promise<Buffer> {
  return bufferOver(await bytes(source));
}

async function text(source: Source): Promise<string> {
  const decoder = new (decoding().TextDecoder)();
  let result = '';
  for await (const chunk of source) {
    result += typeof chunk === 'string' ? chunk : decoder.decode(chunk as Uint8Array, { stream: true });
  }
  return result + decoder.decode();
}

async function json(source: Source): Promise<unknown> {
  return JSON.parse(await text(source));
}

export default { arrayBuffer, blob, buffer, bytes, text, json };
