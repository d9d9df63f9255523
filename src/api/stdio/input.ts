// process.stdin. It reads, and so keeps the program alive, only while something consumes it.
import { lazy } from '../../engine/lazy.ts';
import { nextTick } from '../../engine/ticks.ts';
import { isStreamKind, Kind } from '../net/descriptor.ts';
import type { Socket } from '../net/socket.ts';
import { Readable } from '../stream/readable.ts';

const sockets = lazy(() => import('../net/socket.ts'));
const terminals = lazy(() => import('../tty/read_stream.ts'));
const files = lazy(() => import('../fs/streams.ts'));

export interface Input extends Readable {
  fd: number;
  isTTY?: boolean;
}

function stopReadingWhenPaused(socket: Socket): Socket {
  const stop = (): void => {
    if (!socket._handle?.reading || socket.readableFlowing) return;
    socket._readableState.reading = false;
    socket._handle.readStop();
  };
  return socket.on('pause', () => nextTick(stop));
}

function open(kind: number): Readable {
  if (kind === Kind.file) return new (files().ReadStream)(null as never, { fd: 0, autoClose: false });
  if (kind === Kind.terminal) return stopReadingWhenPaused(new (terminals().ReadStream)(0));
  if (isStreamKind(kind))
    return stopReadingWhenPaused(new (sockets().Socket)({ fd: 0, writable: false, manualStart: true }));
  const empty = new Readable({ read() {} });
  empty.push(null);
  return empty;
}

export function openInput(kind: number): Input {
  return Object.assign(open(kind), { fd: 0 });
}
