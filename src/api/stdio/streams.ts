// process.stdin, stdout and stderr, made on first use. Until then the console writes straight to the
// descriptor, so a program that only logs loads no stream code.
import { lazy } from '../../engine/lazy.ts';
import type { Input } from './input.ts';
import type { Output } from './output.ts';
import { kindOf, writeText } from './stdio_binding.js';

const inputs = lazy(() => import('./input.ts'));
const outputs = lazy(() => import('./output.ts'));

let stdin: Input | undefined;
const streams: (Output | undefined)[] = [];
const kinds: (number | undefined)[] = [];

/** Where a worker's streams come from. */
interface Redirection {
  openInput(): object;
  openOutput(fd: 1 | 2): object;
  write(fd: 1 | 2, text: string): boolean;
}

let redirection: Redirection | undefined;

export function redirectStdio(to: Redirection): void {
  redirection = to;
}

type OutputWatcher = (fd: number, chunk: string | Uint8Array) => void;
let outputWatcher: OutputWatcher | undefined;

/** Shows a tool what is about to be written. Call it before the program starts. */
export function watchOutput(watcher: OutputWatcher): void {
  outputWatcher = watcher;
}

function watched(output: Output, fd: number): Output {
  if (outputWatcher === undefined) return output;
  const original = output.write;
  function write(this: Output, ...args: Parameters<Output['write']>): boolean {
    const [chunk] = args;
    if (typeof chunk === 'string' || chunk instanceof Uint8Array) outputWatcher?.(fd, chunk);
    return Reflect.apply(original, this, args);
  }
  return Object.defineProperty(output, 'write', { value: write, writable: true, configurable: true });
}

function getOutput(fd: 1 | 2): Output {
  return (streams[fd] ??= watched(
    (redirection?.openOutput(fd) as Output | undefined) ?? outputs().openOutput(fd, kindOf(fd)),
    fd,
  ));
}

export function getStdin(): Input {
  return (stdin ??= (redirection?.openInput() as Input | undefined) ?? inputs().openInput(kindOf(0)));
}

export function getStdout(): Output {
  return getOutput(1);
}

export function getStderr(): Output {
  return getOutput(2);
}

/** False if the text must go through the stream: because that exists, or so that it can report an error. */
export function writeStdio(fd: 1 | 2, text: string): boolean {
  if (streams[fd] !== undefined) return false;
  outputWatcher?.(fd, text);
  if (redirection !== undefined) return redirection.write(fd, text);
  const outcome = writeText(fd, (kinds[fd] ??= kindOf(fd)), text);
  if (typeof outcome === 'number') return outcome === 0;
  outputs().writeQuietly(getOutput(fd), new Uint8Array(outcome));
  return true;
}
