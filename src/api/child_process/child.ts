// ChildProcess: a running child, its pipes and its events.
import { asResource } from '../../engine/async_context.ts';
import { lazy } from '../../engine/lazy.ts';
import { nextTick } from '../../engine/ticks.ts';
import { validateArray, validateObject, validateOneOf, validateString } from '../../engine/validate.ts';
import { channel } from '../diagnostics_channel/channel.ts';
import { EventEmitter } from '../events/emitter.ts';
import { noteAsking } from '../net/connection_binding.js';
import { ConnectionHandle } from '../net/connection_handle.ts';
import { EACCES, EAGAIN, EMFILE, ENFILE, ENOENT, ESRCH, Kind } from '../net/descriptor.ts';
import { Handle } from '../net/handle.ts';
import { Socket } from '../net/socket.ts';
import { legacyClass } from '../stream/legacy_class.ts';
import { errnoException } from '../util/system_errors.ts';
import { type NativeProcess, referenceProcess, signalProcess, startProcess } from './child_binding.js';
import { commandOf, type Launch, spawnError } from './options.ts';
import { type Signal, signalName, signalNumber } from './signal_names.ts';
import { PIPE, planStdio, type StdioPlan } from './stdio_plan.ts';

const ipc = lazy(() => import('./ipc_channel.ts'));

const created = channel('child_process');
const spawnStarted = channel('tracing:child_process.spawn:start');
const spawnEnded = channel('tracing:child_process.spawn:end');
const spawnFailed = channel('tracing:child_process.spawn:error');

/** These depend on the moment rather than on the call, so they are emitted rather than thrown. */
const passingFailures = [EACCES, EAGAIN, EMFILE, ENFILE, ENOENT];

/** Sockets that a child reads in this process's stead. */
const lentSockets = new WeakSet<Socket>();

class ProcessHandle extends Handle {
  process: NativeProcess | undefined = undefined;
  owner: ChildProcess | undefined = undefined;

  get pid(): number | undefined {
    return this.owner?.pid;
  }

  kill(signal: number): number {
    return this.process === undefined ? ESRCH : signalProcess(this.process, signal);
  }

  protected override applyReference(): void {
    if (this.process !== undefined) referenceProcess(this.process, this.referenced);
  }
}

function noteClosed(child: ChildProcess): void {
  if (++child._closesGot === child._closesNeeded) child.emit('close', child.exitCode, child.signalCode);
}

/** Output that nobody reads would hold back 'close' for ever. */
function discardUnread(child: ChildProcess): void {
  for (const socket of child.stdio ?? []) {
    if (socket?.readable && !lentSockets.has(socket) && socket.listenerCount('readable') === 0) socket.resume();
  }
}

function onExit(child: ChildProcess, code: number, signal: number): void {
  if (signal === 0) child.exitCode = code;
  else child.signalCode = signalName(signal) ?? '';
  child.stdin?.destroy();
  child._handle?.close();
  child._handle = null;
  if (code >= 0) {
    child.emit('exit', child.exitCode, child.signalCode);
  } else {
    child.emit('error', spawnError(code, 'spawn', child.spawnfile as string, child.spawnargs));
  }
  nextTick(discardUnread, child);
  noteClosed(child);
}

function stopReading(lent: object): void {
  if (!(lent instanceof Socket) || !lent.readable) return;
  lentSockets.add(lent);
  lent._handle?.readStop();
  lent.pause();
  lent._readableState.reading = false;
}

/** With no `pipes`, the child did not start, and its streams just end. */
function openStdio(child: ChildProcess, plan: StdioPlan, pipes: number[] | undefined): void {
  const onClose = (): void => noteClosed(child);
  child.stdio = plan.sources.map((source, place) => {
    if (source !== PIPE || place === plan.ipc) return null;
    const handle = pipes && new ConnectionHandle(pipes[place] as number, Kind.unix);
    if (handle !== undefined) noteAsking(handle.stream);
    const socket = new Socket({ handle, readable: place > 0 });
    if (place === 0) return socket;
    if (handle === undefined) socket.push(null);
    child._closesNeeded++;
    return socket.on('close', onClose);
  });
  [child.stdin, child.stdout, child.stderr] = child.stdio;
}

class ChildProcessClass extends EventEmitter {
  _closesNeeded = 1;
  _closesGot = 0;
  connected = false;
  signalCode: string | null = null;
  exitCode: number | null = null;
  killed = false;
  timedOut = false;
  spawnfile: string | null = null;
  _handle: ProcessHandle | null = null;
  declare spawnargs: string[];
  declare pid: number | undefined;
  declare stdin: Socket | null | undefined;
  declare stdout: Socket | null | undefined;
  declare stderr: Socket | null | undefined;
  declare stdio: (Socket | null)[] | undefined;

  constructor() {
    super();
    if (created.hasSubscribers) created.publish({ process: this });
  }

  spawn(launch: Launch): number {
    validateObject(launch, 'options');
    const plan = planStdio(launch.stdio, false);
    validateOneOf(launch.serialization, 'options.serialization', [undefined, 'json', 'advanced'] as const);
    const { serialization = 'json' } = launch;
    let env = launch.envPairs;
    if (plan.ipc >= 0) {
      if (env !== undefined) validateArray(env, 'options.envPairs');
      const kept = env?.filter((pair) => !pair.startsWith('NODE_CHANNEL_')) ?? [];
      env = [...kept, `NODE_CHANNEL_FD=${plan.ipc}`, `NODE_CHANNEL_SERIALIZATION_MODE=${serialization}`];
    }
    validateString(launch.file, 'options.file');
    if (launch.args !== undefined) validateArray(launch.args, 'options.args');
    this.spawnfile = launch.file;
    this.spawnargs = launch.args ?? [];

    if (spawnStarted.hasSubscribers) spawnStarted.publish({ process: this, options: launch });
    const command = commandOf(launch, plan.sources, env);
    const started = asResource('PROCESSWRAP', { hasRef: () => this._handle?.hasRef() ?? false }, () =>
      startProcess(command, (code, signal) => onExit(this, code, signal)),
    );
    const hasStarted = typeof started !== 'number';
    if (!hasStarted) {
      if (spawnFailed.hasSubscribers) spawnFailed.publish({ process: this, error: errnoException(started, 'spawn') });
      if (!passingFailures.includes(started)) throw errnoException(started, 'spawn');
      nextTick(onExit, this, started, 0);
      if (started === EMFILE || started === ENFILE) return started;
    } else {
      this._handle = new ProcessHandle(-1, Kind.invalid, 'ProcessWrap');
      this._handle.process = started[0];
      this._handle.owner = this;
      nextTick(() => this.emit('spawn'));
    }
    this.pid = hasStarted ? started[1] : undefined;
    if (hasStarted && spawnEnded.hasSubscribers) spawnEnded.publish({ process: this });

    const pipes = hasStarted ? started[2] : undefined;
    plan.lent.forEach(stopReading);
    openStdio(this, plan, pipes);
    if (plan.ipc >= 0) {
      this._closesNeeded++;
      ipc().openChannel(this, pipes?.[plan.ipc], serialization, () => noteClosed(this));
    }
    return hasStarted ? 0 : started;
  }

  kill(signal: Signal = 'SIGTERM'): boolean {
    const number = signal === 0 ? 0 : signalNumber(signal);
    const status = this._handle?.kill(number) ?? ESRCH;
    if (status === 0) this.killed = true;
    else if (status !== ESRCH) this.emit('error', errnoException(status, 'kill'));
    return status === 0;
  }

  ref(): void {
    this._handle?.ref();
  }

  unref(): void {
    this._handle?.unref();
  }

  [Symbol.dispose](): void {
    if (!this.killed) this.kill();
  }
}

export type ChildProcess = ChildProcessClass;
export const ChildProcess = legacyClass(ChildProcessClass, 'ChildProcess');
