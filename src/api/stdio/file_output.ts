// A standard stream that goes to a file, or to nothing that can be written.
import { errorMessage, errorName } from '../../engine/engine_binding.js';
import { Buffer } from '../buffer/buffer.ts';
import type { BufferEncoding } from '../buffer/encodings.ts';
import { Kind } from '../net/descriptor.ts';
import { type Done, Writable } from '../stream/writable.ts';
import { writeBytes, writeText } from './stdio_binding.js';

function writeError(errno: number): Error {
  const code = errorName(errno);
  return Object.assign(new Error(`${code}: ${errorMessage(errno)}, write`), { errno, code, syscall: 'write' });
}

class SyncWriteStream extends Writable {
  declare fd: number;
  readable = false;
  _type = 'fs';

  constructor(fd: number) {
    super({ decodeStrings: false });
    this.fd = fd;
  }

  override _write(chunk: string | Uint8Array, encoding: string, done: Done): void {
    let status: unknown;
    if (typeof chunk !== 'string') status = writeBytes(this.fd, Kind.file, chunk);
    else if (encoding === 'utf8') status = writeText(this.fd, Kind.file, chunk);
    else status = writeBytes(this.fd, Kind.file, Buffer.from(chunk, encoding as BufferEncoding));
    done(status === 0 ? null : writeError(status as number));
  }
}

export function openFile(fd: number, kind: number): Writable {
  return kind === Kind.file ? new SyncWriteStream(fd) : new Writable({ write: (_chunk, _encoding, done) => done() });
}
