// A stream's `_handle`. It is undocumented, but minizlib replaces its close(), pngjs calls its writeSync(), and ssh2
// makes handles of its own.
import { coderError } from './errors.ts';
import { type Coder, closeCoder, openCoder, type SettingsOrMode, step } from './zlib_binding.js';

export class Handle {
  coder: Coder;
  /** After writeSync: the room left, then the input left. */
  writeState: Uint32Array = new Uint32Array(2);
  /** If a program sets it, writeSync calls it instead of throwing. */
  declare onerror?: (message: string, errno: unknown, code: unknown) => void;
  readonly #mode: number;

  constructor(settings: SettingsOrMode) {
    this.#mode = typeof settings === 'number' ? settings : settings.mode;
    this.coder = openCoder(settings);
  }

  /** Starts a handle of the deflate family afresh. */
  init(
    windowBits: number,
    level: number,
    memLevel: number,
    strategy: number,
    writeState: Uint32Array,
    _afterWrite: unknown,
    dictionary?: Uint8Array,
  ): void {
    const unset = { params: [], pledgedSrcSize: undefined, rejectGarbageAfterEnd: false };
    this.close();
    this.coder = openCoder({ mode: this.#mode, windowBits, level, memLevel, strategy, dictionary, ...unset });
    this.writeState = writeState;
  }

  writeSync(
    flush: number,
    input: Uint8Array,
    inputStart: number,
    inputLength: number,
    output: Uint8Array,
    outputStart: number,
    outputLength: number,
  ): void {
    const source = input.subarray(inputStart, inputStart + inputLength);
    const [read, written, error] = step(
      this.coder,
      source,
      output.subarray(outputStart, outputStart + outputLength),
      flush,
    );
    this.writeState[0] = outputLength - written;
    this.writeState[1] = inputLength - read;
    if (!error) return;
    const failure: Error & { errno?: number; code?: string } = coderError(error);
    if (typeof this.onerror !== 'function') throw failure;
    this.onerror(failure.message, failure.errno, failure.code);
  }

  close(): void {
    closeCoder(this.coder);
  }
}
