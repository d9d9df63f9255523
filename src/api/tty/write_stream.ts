// tty.WriteStream.
import { lazy } from '../../engine/lazy.ts';
import { Socket } from '../net/socket.ts';
import { legacyClass } from '../stream/legacy_class.ts';
import { errnoException } from '../util/system_errors.ts';
import { getColorDepth, hasColors } from './color_depth.ts';
import { TerminalHandle } from './terminal_handle.ts';

const cursor = lazy(() => import('../readline/cursor.ts'));

type Callback = () => void;

class WriteStreamClass extends Socket {
  declare _handle: TerminalHandle | null;
  declare isTTY: boolean;
  declare columns: number | undefined;
  declare rows: number | undefined;

  constructor(fd: number) {
    const handle = new TerminalHandle(fd, 'write');
    super({ readableHighWaterMark: 0, handle, manualStart: true });
    const size: number[] = [];
    if (handle.getWindowSize(size) === 0) [this.columns, this.rows] = size;
  }

  _refreshSize(): void {
    const size: number[] = [];
    const status = this._handle?.getWindowSize(size);
    if (status) {
      this.emit('error', errnoException(status, 'getWindowSize'));
    } else if (status === 0 && (size[0] !== this.columns || size[1] !== this.rows)) {
      [this.columns, this.rows] = size;
      this.emit('resize');
    }
  }

  getWindowSize(): (number | undefined)[] {
    return [this.columns, this.rows];
  }

  cursorTo(x: number, y?: number | Callback, callback?: Callback): boolean {
    return cursor().cursorTo(this, x, y, callback);
  }

  moveCursor(dx: number, dy: number, callback?: Callback): boolean {
    return cursor().moveCursor(this, dx, dy, callback);
  }

  clearLine(direction: number, callback?: Callback): boolean {
    return cursor().clearLine(this, direction, callback);
  }

  clearScreenDown(callback?: Callback): boolean {
    return cursor().clearScreenDown(this, callback);
  }
}

Object.assign(WriteStreamClass.prototype, { isTTY: true, getColorDepth, hasColors });

export type WriteStream = WriteStreamClass;
export const WriteStream = legacyClass(WriteStreamClass, 'WriteStream');
