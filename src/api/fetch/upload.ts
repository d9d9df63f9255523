// Sends a request body that is a stream, no faster than the socket takes it.
import { invalidArgType } from '../../engine/errors.ts';
import { Buffer } from '../buffer/buffer.ts';
import { bytesOf } from '../buffer/fast_buffer.ts';
import { canSendWhole, longestWholeMessage, sendWhole } from '../http/sending.ts';
import type { Socket } from '../net/socket.ts';
import type { Duplex } from '../stream/duplex.ts';
import { isAnyArrayBuffer } from '../util/types.ts';
import type { ReadableCore } from '../webstream/readable_core.ts';
import { nextChunk } from './body_streams.ts';
import type { Exchange } from './exchange.ts';
import { wrongRequestLength } from './failures.ts';

function checkedBytes(given: unknown): Uint8Array {
  const chunk = typeof given === 'string' ? Buffer.from(given) : given;
  if (ArrayBuffer.isView(chunk) || isAnyArrayBuffer(chunk)) return bytesOf(chunk);
  throw invalidArgType('chunk', ['string', 'Uint8Array', 'ArrayBuffer'], chunk);
}

/** The stream's chunks as bytes, without the empty ones. */
export async function* chunksOf(core: ReadableCore): AsyncGenerator<Uint8Array, void> {
  for (let next = await nextChunk(core); next !== undefined; next = await nextChunk(core)) {
    const bytes = checkedBytes(next.chunk);
    if (bytes.length > 0) yield bytes;
  }
}

/**
 * Gives a promise if there is a wait: for room, or until the socket is done with bytes that the stream may reuse.
 * Short chunks are copied and left corked, so that those which come together share a send.
 */
function send(socket: Socket, bytes: Uint8Array, isChunked: boolean): Promise<unknown> | undefined {
  const before = isChunked ? `${bytes.length.toString(16)}\r\n` : '';
  const after = isChunked ? '\r\n' : '';
  const isCopied = bytes.length < longestWholeMessage && canSendWhole(socket);
  if (isCopied && sendWhole(socket, before, bytes, after, true)) return undefined;
  return new Promise((resolve) => {
    if (isCopied) return void socket.write('', 'latin1', resolve);
    socket.cork();
    socket.write(before, 'latin1');
    socket.write(bytes);
    socket.write(after, 'latin1', resolve);
    socket.uncork();
  });
}

/** Gives `sendChunk` each chunk, and says whether the target lasted to the end. */
export async function pump(
  core: ReadableCore,
  { length, watcher }: Exchange,
  target: Duplex,
  sendChunk: (bytes: Uint8Array) => Promise<unknown> | undefined,
): Promise<boolean> {
  const cancel = (): void => void core.cancel(undefined).catch(() => {});
  target.once('close', cancel);
  let sent = 0;
  for (let next = await nextChunk(core); next !== undefined; next = await nextChunk(core)) {
    const bytes = checkedBytes(next.chunk);
    sent += bytes.length;
    if (length !== undefined && sent > length) throw wrongRequestLength();
    if (!target.writable) return false;
    if (bytes.length === 0) continue;
    watcher?.onChunkSent(bytes);
    const wait = sendChunk(bytes);
    if (wait !== undefined) await wait;
  }
  target.off('close', cancel);
  if (target.writable && length !== undefined && sent < length) throw wrongRequestLength();
  return target.writable;
}

/** Over HTTP/1. With no length it is sent in chunks. */
export async function upload(core: ReadableCore, exchange: Exchange, socket: Socket): Promise<void> {
  const isChunked = exchange.length === undefined;
  const isWhole = await pump(core, exchange, socket, (bytes) => send(socket, bytes, isChunked));
  if (isWhole && isChunked) socket.write('0\r\n\r\n', 'latin1');
}
