// readlinePromises.Readline: cursor actions that are collected and then written at once.
import { invalidArgType } from '../../engine/errors.ts';
import { nextTick } from '../../engine/ticks.ts';
import { validateBoolean, validateInteger } from '../../engine/validate.ts';
import { isWritable } from '../stream/status.ts';
import { absoluteMove, eraseDown, eraseLine, relativeMove, type Screen } from './cursor.ts';

export class Readline {
  readonly #stream: Screen;
  readonly #commitsAtOnce: boolean;
  #pending = '';

  constructor(stream: Screen, options: { autoCommit?: boolean } | undefined = undefined) {
    if (!isWritable(stream)) throw invalidArgType('stream', 'Writable', stream);
    this.#stream = stream;
    this.#commitsAtOnce = options?.autoCommit ?? false;
    validateBoolean(this.#commitsAtOnce, 'options.autoCommit');
  }

  #add(sequence: string): this {
    if (this.#commitsAtOnce) nextTick(() => this.#stream.write(sequence));
    else this.#pending += sequence;
    return this;
  }

  cursorTo(x: number, y: number | undefined = undefined): this {
    validateInteger(x, 'x');
    if (y !== undefined && y !== null) validateInteger(y, 'y');
    return this.#add(absoluteMove(x, y));
  }

  moveCursor(dx: number, dy: number): this {
    if (!dx && !dy) return this;
    validateInteger(dx, 'dx');
    validateInteger(dy, 'dy');
    return this.#add(relativeMove(dx, dy));
  }

  clearLine(direction: number): this {
    validateInteger(direction, 'dir', -1, 1);
    return this.#add(eraseLine(direction));
  }

  clearScreenDown(): this {
    return this.#add(eraseDown);
  }

  commit(): Promise<unknown> {
    const sequences = this.#pending;
    this.#pending = '';
    return new Promise((resolve) => this.#stream.write(sequences, resolve));
  }

  rollback(): this {
    this.#pending = '';
    return this;
  }
}
