// tty.ReadStream.
import { Socket, type SocketOptions } from '../net/socket.ts';
import { legacyClass } from '../stream/legacy_class.ts';
import { errnoException } from '../util/system_errors.ts';
import { TerminalHandle } from './terminal_handle.ts';

class ReadStreamClass extends Socket {
  declare _handle: TerminalHandle | null;
  isRaw = false;
  isTTY = true;

  constructor(fd: number, options?: SocketOptions) {
    // Reading ahead would take keystrokes that are meant for the next program.
    super({ readableHighWaterMark: 0, handle: new TerminalHandle(fd, 'read'), manualStart: true, ...options });
  }

  setRawMode(mode: unknown): this {
    const status = this._handle?.setRawMode(Boolean(mode)) ?? 0;
    if (status < 0) this.emit('error', errnoException(status, 'setRawMode'));
    else this.isRaw = Boolean(mode);
    return this;
  }
}

export type ReadStream = ReadStreamClass;
export const ReadStream = legacyClass(ReadStreamClass, 'ReadStream');
