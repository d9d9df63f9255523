// Streams in a transfer list. The old stream is piped through a channel to or from the new one, which
// asks for one chunk at a time. An end keeps its thread alive only while it waits for the other.
import { Link } from '../messaging/link.ts';
import { openChannel, type PortHandle } from '../messaging/port_binding.js';
import { role } from '../process/role.ts';
import { type Departure, refuse } from '../v8/clone_protocol.ts';
import { after, ignore } from './promises.ts';
import { ValueCore } from './readable_core.ts';
import { ReadableStream } from './readable_stream.ts';
import { type TransformStream, transformFromPair } from './transform_stream.ts';
import { WritableCore } from './writable_core.ts';
import { WritableStream } from './writable_stream.ts';

type Note = [type: 'chunk' | 'pull' | 'close' | 'error', value?: unknown];

/** A reason that cannot be cloned is replaced by the error that says so. */
function endWith(link: Link, reason: unknown): undefined {
  try {
    link.send(['error', reason]);
  } catch (error) {
    link.send(['error', error]);
  }
  link.close();
}

export function reviveReadable(handle: PortHandle, holdsLoop = true): ReadableStream {
  const link = new Link(handle, {
    message([type, value]: Note) {
      link.setReferenced(false);
      if (!link.isOpen) return;
      if (type === 'chunk') return core.enqueue(value);
      link.close();
      if (type === 'close') core.close();
      else core.error(value);
    },
    failure(error) {
      core.error(error);
      endWith(link, error);
    },
  }).setFlowing(true);
  const pull = (): undefined => void link.setReferenced(holdsLoop).send(['pull']);
  const core: ValueCore = new ValueCore({ pull, cancel: (reason) => endWith(link, reason) }, 0);
  return new ReadableStream(core.start());
}

export function reviveWritable(handle: PortHandle, holdsLoop = true): WritableStream {
  let isWanted = false;
  let resume: (() => void) | undefined;
  const link = new Link(handle, {
    message([type, value]: Note) {
      isWanted = true;
      if (type === 'error') core.error(value);
      link.setReferenced(false);
      resume?.();
    },
    closed() {
      isWanted = true;
      resume?.();
    },
  }).setFlowing(true);

  async function write(chunk: unknown): Promise<void> {
    if (!isWanted) {
      link.setReferenced(holdsLoop);
      await new Promise<void>((resolve) => (resume = resolve));
    }
    isWanted = !link.isOpen;
    try {
      link.send(['chunk', chunk]);
    } catch (error) {
      endWith(link, error);
      throw error;
    }
  }
  function close(): undefined {
    link.send(['close']);
    link.close();
  }
  const core: WritableCore = new WritableCore({ write, close, abort: (reason) => endWith(link, reason) });
  return new WritableStream(core.start());
}

export function reviveTransform([readable, writable]: PortHandle[]): TransformStream {
  return transformFromPair({ readable: reviveReadable(readable), writable: reviveWritable(writable) });
}

// The new stream may never be used, so the pipe does not keep the main thread alive.
function sendReadable(stream: ReadableStream): PortHandle {
  const [near, far] = openChannel();
  after(stream.pipeTo(reviveWritable(near, !role.isMainThread)), ignore, ignore);
  return far;
}

function sendWritable(stream: WritableStream): PortHandle {
  const [near, far] = openChannel();
  after(reviveReadable(near, !role.isMainThread).pipeTo(stream), ignore, ignore);
  return far;
}

function assertUnlocked(stream: ReadableStream | WritableStream): void {
  if (stream.locked)
    refuse(`Cannot transfer a locked ${stream instanceof ReadableStream ? 'Readable' : 'Writable'}Stream`);
}

export function departReadable(stream: ReadableStream): Departure {
  assertUnlocked(stream);
  return () => ['ReadableStream', sendReadable(stream)];
}

export function departWritable(stream: WritableStream): Departure {
  assertUnlocked(stream);
  return () => ['WritableStream', sendWritable(stream)];
}

export function departTransform({ readable, writable }: TransformStream): Departure {
  const check = () => [readable, writable].forEach(assertUnlocked);
  check();
  return () => {
    check(); // an earlier entry of the list may have locked one half
    return ['TransformStream', [sendReadable(readable), sendWritable(writable)]];
  };
}
