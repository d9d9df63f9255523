// Sends a short message in one call, past the socket's Writable machinery, when nobody could tell the difference.
import { flushStream } from '../net/connection_binding.js';
import { noteActivity, Socket } from '../net/socket.ts';
import { StreamHandle } from '../net/stream_handle.ts';
import { Duplex } from '../stream/duplex.ts';
import { writeMessage } from './http_binding.js';

/** In bytes. Past this, copying costs more than the ordinary path does. */
export const longestWholeMessage = 32 * 1024;

const plainWrite = Duplex.prototype.write;
const plainWriteGeneric = Socket.prototype._writeGeneric;

/** One of rondo's own, whose writes nobody intercepts. */
export function isPlainSocket(socket: Socket): boolean {
  return (
    socket.write === plainWrite && socket._writeGeneric === plainWriteGeneric && socket._handle instanceof StreamHandle
  );
}

export function canSendWhole(socket: Socket): boolean {
  if (!isPlainSocket(socket) || socket.connecting) return false;
  const state = socket._writableState;
  return state.writing === false && state.length === 0 && state.corked === 0 && state.ending === false;
}

/** True if that is the end of it. Otherwise an empty write to the socket learns how it ends. */
export function sendWhole(
  socket: Socket,
  before: string,
  body: string | Uint8Array,
  after: string,
  moreFollows: boolean,
): boolean {
  noteActivity(socket);
  return writeMessage((socket._handle as StreamHandle).stream, before, body, after, moreFollows) === 0;
}

/** Sends now what sendWhole() may have put off. The kernel has room for it. */
export function hurry(socket: Socket): void {
  if (socket._handle instanceof StreamHandle) flushStream(socket._handle.stream);
}
