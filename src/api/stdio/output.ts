// process.stdout and process.stderr. Files and terminals are written synchronously. A pipe is too until
// it fills; the rest then waits its turn in the loop, and whatever still waits at exit is written then.
import { lazy } from '../../engine/lazy.ts';
import { atExit } from '../../engine/lifecycle.ts';
import { nextTick } from '../../engine/ticks.ts';
import { isStreamKind, Kind } from '../net/descriptor.ts';
import { process } from '../process/process.ts';
import type { Done, Writable } from '../stream/writable.ts';

const sockets = lazy(() => import('../net/socket.ts'));
const handles = lazy(() => import('../net/connection_handle.ts'));
const streamHandles = lazy(() => import('../net/stream_handle.ts'));
const terminals = lazy(() => import('../tty/write_stream.ts'));
const files = lazy(() => import('./file_output.ts'));

export interface Output extends Writable {
  fd: number;
  isTTY?: boolean;
  columns?: number;
  rows?: number;
  getColorDepth?(): number;
}

function openPipe(fd: number, kind: number): object {
  const handle = new (handles().ConnectionHandle)(fd, kind);
  const socket = new (sockets().Socket)({ handle, readable: false });
  atExit(() => {
    handle.setBlocking(true);
    const { now } = streamHandles().Send;
    for (const { chunk, encoding } of socket.writableBuffer) handle.write(chunk as string, encoding, now);
  });
  return Object.assign(socket, { _type: 'pipe' });
}

function openTerminal(fd: number): object {
  const terminal = new (terminals().WriteStream)(fd);
  process.on('SIGWINCH', () => terminal._refreshSize());
  return Object.assign(terminal, { _type: 'tty' });
}

/** Goes through the events of being destroyed, but stays usable. */
function surviveDestroy(this: Output, error: Error | null, done: Done): void {
  done(error);
  this._undestroy();
  if (!this._writableState.emitClose) nextTick(() => this.emit('close'));
}

export function openOutput(fd: number, kind: number): Output {
  let stream: object;
  if (kind === Kind.terminal) stream = openTerminal(fd);
  else if (isStreamKind(kind)) stream = openPipe(fd, kind);
  else stream = files().openFile(fd, kind);
  const output = stream as Output;
  return Object.assign(output, { fd, _isStdio: true, destroySoon: output.destroy, _destroy: surviveDestroy });
}

/** As the console writes: a failure does not end a program that is not listening for it. */
export function writeQuietly(output: Output, bytes: Uint8Array): void {
  output.write(bytes, (error) => {
    if (error && output.listenerCount('error') === 0) output.once('error', () => {});
  });
}
