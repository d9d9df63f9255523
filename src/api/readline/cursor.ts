// Moving the cursor and erasing, with ANSI escape sequences.
import { codedError, invalidArgValue } from '../../engine/errors.ts';
import { nextTick } from '../../engine/ticks.ts';
import { validateFunction } from '../../engine/validate.ts';

type Callback = (error?: Error | null) => void;
export interface Screen {
  write(text: string, callback?: Callback): boolean;
}
type MaybeScreen = Screen | null | undefined;

export const eraseDown = '\x1b[0J';

export function eraseLine(direction: number): string {
  return direction < 0 ? '\x1b[1K' : direction > 0 ? '\x1b[0K' : '\x1b[2K';
}

export function absoluteMove(x: number, y: number | undefined): string {
  return typeof y === 'number' ? `\x1b[${y + 1};${x + 1}H` : `\x1b[${x + 1}G`;
}

export function relativeMove(dx: number, dy: number): string {
  const across = dx < 0 ? `\x1b[${-dx}D` : dx > 0 ? `\x1b[${dx}C` : '';
  const down = dy < 0 ? `\x1b[${-dy}A` : dy > 0 ? `\x1b[${dy}B` : '';
  return across + down;
}

function send(stream: MaybeScreen, sequence: string | null, callback: Callback | undefined): boolean {
  if (callback !== undefined) validateFunction(callback, 'callback');
  if (stream !== null && stream !== undefined && sequence !== null) return stream.write(sequence, callback);
  if (callback) nextTick(callback, null);
  return true;
}

export function cursorTo(stream: MaybeScreen, x: number, y?: number | Callback, callback?: Callback): boolean {
  if (callback !== undefined) validateFunction(callback, 'callback');
  if (typeof y === 'function') return cursorTo(stream, x, undefined, y);
  if (Number.isNaN(x)) throw invalidArgValue('x', x);
  if (Number.isNaN(y)) throw invalidArgValue('y', y);
  if (stream && typeof x !== 'number' && typeof y === 'number') {
    throw codedError(TypeError, 'ERR_INVALID_CURSOR_POS', 'Cannot set cursor row without setting its column');
  }
  return send(stream, typeof x === 'number' ? absoluteMove(x, y) : null, callback);
}

export function moveCursor(stream: MaybeScreen, dx: number, dy: number, callback?: Callback): boolean {
  return send(stream, dx || dy ? relativeMove(dx, dy) : null, callback);
}

export function clearLine(stream: MaybeScreen, direction: number, callback?: Callback): boolean {
  return send(stream, eraseLine(direction), callback);
}

export function clearScreenDown(stream: MaybeScreen, callback?: Callback): boolean {
  return send(stream, eraseDown, callback);
}
