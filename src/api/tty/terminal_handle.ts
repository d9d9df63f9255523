// The handle of a terminal stream.
import { errorMessage, errorName } from '../../engine/engine_binding.js';
import { codedError, type SystemError } from '../../engine/errors.ts';
import { atExit } from '../../engine/lifecycle.ts';
import { ConnectionHandle } from '../net/connection_handle.ts';
import { EINVAL, ENOTTY, isStreamKind, Kind } from '../net/descriptor.ts';
import { closeDescriptor, kindOf } from '../net/socket_binding.js';
import * as native from './terminal_binding.js';

function initFailure(errno: number): Error {
  const info = { errno, code: errorName(errno), message: errorMessage(errno), syscall: 'uv_tty_init' };
  const message = `TTY initialization failed: ${info.syscall} returned ${info.code} (${info.message})`;
  const error = codedError(Error, 'ERR_TTY_INIT_FAILED', message);
  Object.defineProperty(error, 'name', { value: 'SystemError', writable: true, configurable: true });
  return Object.assign(error, { info, errno, syscall: info.syscall });
}

function reopen(fd: number): [terminal: native.NativeTerminal, fd: number] {
  try {
    const terminal = native.openTerminal(fd);
    return [terminal, native.terminalDescriptor(terminal)];
  } catch (error) {
    throw initFailure((error as SystemError).errno);
  }
}

let restoresAtExit = false;

export class TerminalHandle extends ConnectionHandle {
  readonly #terminal: native.NativeTerminal | undefined;
  readonly #given: number;

  constructor(given: number, use: 'read' | 'write') {
    if (given !== (given | 0) || given < 0) {
      throw codedError(RangeError, 'ERR_INVALID_FD', `"fd" must be a positive integer: ${given}`);
    }
    const kind = kindOf(given);
    if (kind !== Kind.terminal && !isStreamKind(kind)) throw initFailure(EINVAL);
    // Standard output is written in blocking mode, so it needs no descriptor of its own.
    const [terminal, fd] = kind === Kind.terminal && (use === 'read' || given > 2) ? reopen(given) : [undefined, given];
    super(fd, kind);
    this.#terminal = terminal;
    this.#given = given;
    if (use === 'write') this.setBlocking(true);
  }

  setRawMode(raw: boolean): number {
    if (this.#terminal === undefined) return ENOTTY;
    if (!restoresAtExit) atExit(native.restoreTerminal);
    restoresAtExit = true;
    return native.setTerminalRaw(this.#terminal, raw);
  }

  getWindowSize(out: number[]): number {
    const size = native.windowSize(this.fd);
    if (typeof size === 'number') return size;
    Object.assign(out, size);
    return 0;
  }

  protected override release(): void {
    super.release();
    if (this.#terminal === undefined) return;
    // As on Node, the program's descriptor is closed only where it could not be reopened, as for a pty's master.
    if (!native.closeTerminal(this.#terminal)) closeDescriptor(this.#given);
  }
}
