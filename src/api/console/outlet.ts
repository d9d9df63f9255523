// Where one half of a console writes: its stdout or its stderr.
import { lazy } from '../../engine/lazy.ts';
import { readVariable } from '../process/env_binding.js';
import { process } from '../process/process.ts';
import { getStderr, getStdout, writeStdio } from '../stdio/streams.ts';

const colorSupport = lazy(() => import('../util/color_support.ts'));
const isatty = lazy(() => import('../tty/isatty.ts'));
const stackOverflow = lazy(() => import('../util/stack_overflow.ts'));

export interface Stream {
  isTTY?: boolean;
  _writableState?: { errorEmitted: boolean };
  write(text: string, callback?: (error?: unknown) => void): unknown;
  once(event: 'error', listener: () => void): unknown;
  removeListener(event: 'error', listener: () => void): unknown;
  listenerCount(event: 'error'): number;
}

function ignore(): void {}

export class Outlet {
  protected assigned: Stream | undefined;

  constructor(stream?: Stream) {
    this.assigned = stream;
  }

  get stream(): Stream {
    return this.assigned as Stream;
  }

  set stream(stream: Stream) {
    this.assigned = stream;
  }

  /** The stream emits a failed write's error next, and that must not end the program. */
  readonly afterWrite = (error?: unknown): void => {
    const { stream } = this;
    if (error && !stream._writableState?.errorEmitted && stream.listenerCount('error') === 0)
      stream.once('error', ignore);
  };

  wantsColor(): boolean {
    return colorSupport().wantsColor(this.stream);
  }

  write(text: string, ignoreErrors: boolean): void {
    const { stream } = this;
    if (!ignoreErrors) return void stream.write(text);
    // Streams emit errors on a later tick; only an older kind of stream may emit one during the write.
    const guard = stream._writableState === undefined && typeof stream.once === 'function';
    try {
      if (guard) stream.once('error', ignore);
      stream.write(text, this.afterWrite);
    } catch (error) {
      if (stackOverflow().isStackOverflow(error)) throw error;
    } finally {
      if (guard) stream.removeListener('error', ignore);
    }
  }
}

/** Writes straight to the descriptor until the program takes an interest in process.stdout or process.stderr. */
export class StdioOutlet extends Outlet {
  private readonly fd: 1 | 2;
  private readonly name: 'stdout' | 'stderr';
  private used = false;
  private isTerminal: boolean | undefined = undefined;

  constructor(fd: 1 | 2) {
    super();
    this.fd = fd;
    this.name = fd === 1 ? 'stdout' : 'stderr';
  }

  override get stream(): Stream {
    return (this.assigned ??= Reflect.get(process, this.name) as Stream);
  }

  override set stream(stream: Stream) {
    this.assigned = stream;
  }

  /** A stream that the program put on `process` before the first use takes the output. */
  private writeDirectly(text: string): boolean {
    if (!this.used) {
      this.used = true;
      const getter = Object.getOwnPropertyDescriptor(process, this.name)?.get;
      if (getter !== getStdout && getter !== getStderr) this.assigned = this.stream;
    }
    return this.assigned === undefined && writeStdio(this.fd, text);
  }

  override wantsColor(): boolean {
    if (!this.writeDirectly('')) return super.wantsColor();
    this.isTerminal ??= isatty().isatty(this.fd);
    return (this.isTerminal || readVariable('FORCE_COLOR') !== undefined) && colorSupport().environmentHasColor();
  }

  override write(text: string, ignoreErrors: boolean): void {
    if (!this.writeDirectly(text)) super.write(text, ignoreErrors);
  }
}
