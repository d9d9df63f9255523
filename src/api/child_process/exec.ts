// exec and execFile: a child whose output is gathered for one callback.
import { codedError } from '../../engine/errors.ts';
import { promisifyCustom } from '../../engine/symbols.ts';
import { Buffer } from '../buffer/buffer.ts';
import { isEncoding } from '../buffer/encodings.ts';
import type { Socket } from '../net/socket.ts';
import { clearTimeout, setTimeout } from '../timers/timeouts.ts';
import type { ChildProcess } from './child.ts';
import exported from './child_process.public.ts';
import {
  checkedText,
  defaultMaxBuffer,
  inShell,
  type Options,
  ownOptions,
  sortArguments,
  validateLimits,
} from './options.ts';
import { checkedKillSignal } from './signal_names.ts';
import { spawn } from './spawn.ts';

type Text = string | Buffer;
type Callback = (error: Error | null, stdout: Text, stderr: Text) => void;

/** Gives a function that returns what has come so far. */
function gather(
  socket: Socket | null | undefined,
  encoding: string | undefined,
  limit: number,
  onOverflow: () => void,
): () => Text {
  const chunks: Text[] = [];
  let size = 0;
  if (encoding !== undefined) socket?.setEncoding(encoding);
  socket?.on('data', (chunk: Text) => {
    const room = limit - size;
    size += typeof chunk === 'string' ? Buffer.byteLength(chunk, socket.readableEncoding ?? 'utf8') : chunk.length;
    chunks.push(size <= limit ? chunk : chunk.slice(0, Math.max(room, 0)));
    if (size > limit) onOverflow();
  });
  return () =>
    encoding !== undefined || socket?.readableEncoding ? chunks.join('') : Buffer.concat(chunks as Buffer[]);
}

export function execFile(file: unknown, ...rest: unknown[]): ChildProcess {
  const [args, given, callback] = sortArguments<Callback>(rest);
  const options = ownOptions(given, { encoding: 'utf8', maxBuffer: defaultMaxBuffer });
  validateLimits(options);
  const killSignal = checkedKillSignal(options.killSignal);
  const { cwd, env, gid, uid, shell, signal, argv0, timeout } = options;
  const child = spawn(file, args, { cwd, env, gid, uid, shell, signal, argv0, killSignal });

  let failure: Error | undefined;
  let isDone = false;
  let wasStopped = false;
  const closeOutput = (): void => {
    child.stdout?.destroy();
    child.stderr?.destroy();
  };
  const stop = (): void => {
    wasStopped = true;
    closeOutput();
    child.kill(killSignal);
  };
  const encoding = isEncoding(options.encoding) ? options.encoding : undefined;
  const [stdout, stderr] = (['stdout', 'stderr'] as const).map((name) =>
    gather(child[name], encoding, options.maxBuffer ?? Number.POSITIVE_INFINITY, () => {
      failure ??= codedError(RangeError, 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER', `${name} maxBuffer length exceeded`);
      stop();
    }),
  ) as [() => Text, () => Text];
  const onTimeout = (): void => {
    child.timedOut = true;
    stop();
  };
  const timer = timeout ? setTimeout(onTimeout, timeout) : undefined;

  const finish = (code?: number | null, endedBy?: string | null): void => {
    if (isDone) return;
    isDone = true;
    clearTimeout(timer);
    if (callback === undefined) return;
    if (failure === undefined && code === 0) return callback(null, stdout(), stderr());
    const cmd = [file, ...args].join(' ');
    const killed = child.killed || wasStopped;
    failure ??= Object.assign(new Error(`Command failed: ${cmd}\n${stderr()}`), { code, killed, signal: endedBy });
    callback(Object.assign(failure, { cmd, timedOut: child.timedOut }), stdout(), stderr());
  };
  child.on('close', finish).on('error', (error: Error) => {
    failure = error;
    closeOutput();
    finish();
  });
  return child;
}

export function exec(command: unknown, options?: Options | Callback, callback?: Callback): ChildProcess {
  checkedText(command, 'command');
  // Through the export, which programs replace.
  if (typeof options === 'function') return exported.execFile(command, inShell(undefined), options);
  return exported.execFile(command, inShell(options), callback);
}

function addPromiseForm(run: (...args: never[]) => ChildProcess): void {
  const promised = (...args: unknown[]): Promise<object> => {
    const { promise, resolve, reject } = Promise.withResolvers<object>();
    const settle: Callback = (error, stdout, stderr) =>
      error === null ? resolve({ stdout, stderr }) : reject(Object.assign(error, { stdout, stderr }));
    return Object.assign(promise, { child: run(...([...args, settle] as never[])) });
  };
  Object.defineProperty(promised, 'name', { value: run.name });
  Object.defineProperty(run, promisifyCustom, { value: promised });
}

addPromiseForm(exec);
addPromiseForm(execFile);
