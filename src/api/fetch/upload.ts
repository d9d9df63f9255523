// Sends a request body that is a stream, no faster than the socket takes it.
import { invalidArgType } from '../../engine/errors.ts';
import { Buffer } from '../buffer/buffer.ts';
import { bytesOf } from '../buffer/fast_buffer.ts';
import type { Socket } from '../net/socket.ts';
import { isAnyArrayBuffer } from '../util/types.ts';
import type { ReadableCore } from '../webstream/readable_core.ts';
import { nextChunk } from './body_streams.ts';
import { wrongRequestLength } from './failures.ts';

/** The stream's chunks as bytes, without the empty ones. */
export async function* chunksOf(core: ReadableCore): AsyncGenerator<Uint8Array, void> {
  for (let next = await nextChunk(core); next !== undefined; next = await nextChunk(core)) {
    const chunk = typeof next.chunk === 'string' ? Buffer.from(next.chunk) : next.chunk;
    if (!ArrayBuffer.isView(chunk) && !isAnyArrayBuffer(chunk)) {
      throw invalidArgType('chunk', ['string', 'Uint8Array', 'ArrayBuffer'], chunk);
    }
    if (chunk.byteLength > 0) yield bytesOf(chunk);
  }
}

/** Waits until the socket is done with the bytes, as the stream may reuse them. */
function send(socket: Socket, bytes: Uint8Array, isChunked: boolean): Promise<unknown> {
  return new Promise((resolve) => {
    if (!isChunked) return void socket.write(bytes, resolve);
    socket.cork();
    socket.write(`${bytes.length.toString(16)}\r\n`, 'latin1');
    socket.write(bytes);
    socket.write('\r\n', 'latin1', resolve);
    socket.uncork();
  });
}

/** With no `length` it is sent in chunks. */
export async function upload(core: ReadableCore, length: number | undefined, socket: Socket): Promise<void> {
  const cancel = (): void => void core.cancel(undefined).catch(() => {});
  socket.once('close', cancel);
  let sent = 0;
  for await (const bytes of chunksOf(core)) {
    sent += bytes.length;
    if (length !== undefined && sent > length) throw wrongRequestLength();
    if (socket.destroyed) return;
    await send(socket, bytes, length === undefined);
  }
  socket.off('close', cancel);
  if (socket.destroyed) return;
  if (length === undefined) socket.write('0\r\n\r\n', 'latin1');
  else if (sent < length) throw wrongRequestLength();
}
