// navigator.locks, which is also worker_threads.locks. A request keeps its thread alive only while it
// waits for another thread.

import { loadBuiltin } from '../../engine/builtins.ts';
import { codedError, illegalConstructor } from '../../engine/errors.ts';
import { type AbortSignalLike, validateAbortSignal, validateFunction } from '../../engine/validate.ts';
import { AsyncResource } from '../async_hooks/async_resource.ts';
import { DOMException } from '../events/dom_exception.ts';
import { defineInterface } from '../events/web_interface.ts';
import { process } from '../process/process.ts';
import * as native from './lock_binding.js';

// In the order of lock_binding.cc.
const Manner = { wait: 0, ifAvailable: 1, steal: 2 };
const Outcome = { granted: 0, refused: 1, behindOwnThread: 2, behindOtherThread: 3, stolen: 4 };

interface LockOptions {
  mode?: unknown;
  ifAvailable?: unknown;
  steal?: unknown;
  signal?: AbortSignalLike;
}

const permit = Symbol('permit');

export class Lock {
  readonly #name: string;
  readonly #mode: string;

  constructor(key: unknown = undefined, name = '', mode = '') {
    if (key !== permit) throw illegalConstructor();
    this.#name = name;
    this.#mode = mode;
  }

  get name(): string {
    return this.#name;
  }

  get mode(): string {
    return this.#mode;
  }
}
defineInterface(Lock);

const claims = new Map<number, (outcome: number) => void>();
const awaitingOthers = new Set<number>();
let lastId = 0;

function noteWaiting(id: number, waitsForOthers: boolean): void {
  if (waitsForOthers) awaitingOthers.add(id);
  else awaitingOthers.delete(id);
  native.holdLoop(awaitingOthers.size > 0);
}

function refuse(message: string): never {
  throw new DOMException(message, 'NotSupportedError');
}

function checked(name: string, { mode: given = 'exclusive', ifAvailable, steal, signal }: LockOptions) {
  const mode = `${given}`;
  if (mode !== 'exclusive' && mode !== 'shared') {
    throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE', `mode '${mode}' is not a valid enum value of type LockMode.`);
  }
  validateAbortSignal(signal, 'options.signal');
  if (signal?.aborted) throw signal.reason;
  if (name.startsWith('-')) refuse('Lock name may not start with hyphen');
  if (steal && ifAvailable) refuse('ifAvailable and steal are mutually exclusive');
  if (steal && mode === 'shared') refuse('mode: "shared" and steal are mutually exclusive');
  if (signal && (steal || ifAvailable)) refuse('signal cannot be used with steal or ifAvailable');
  return { mode, signal, manner: steal ? Manner.steal : ifAvailable ? Manner.ifAvailable : Manner.wait };
}

function withLock(name: string, options: LockOptions, use: (lock: Lock | null) => unknown): Promise<unknown> {
  const { mode, signal, manner } = checked(name, options);
  const { promise, resolve, reject } = Promise.withResolvers<unknown>();
  const id = ++lastId;
  if (id === 1) native.listen((changed, outcome) => claims.get(changed)?.(outcome));

  function release(): void {
    claims.delete(id);
    native.release(name, id);
    noteWaiting(id, false);
  }
  function onAbort(): void {
    release();
    reject(signal?.reason);
  }
  async function hold(): Promise<unknown> {
    try {
      // A signal that aborts straight after the request still cancels it.
      if (signal) await undefined;
      signal?.removeEventListener('abort', onAbort);
      return signal?.aborted ? undefined : await use(new Lock(permit, name, mode));
    } finally {
      release();
    }
  }
  function onOutcome(outcome: number): void {
    noteWaiting(id, outcome === Outcome.behindOtherThread);
    if (outcome === Outcome.granted) hold().then(resolve, reject);
    else if (outcome === Outcome.stolen) reject(new DOMException('The operation was aborted', 'AbortError'));
  }

  const { threadId } = loadBuiltin('worker_threads') as { threadId: number };
  const outcome = native.claim(name, id, threadId, mode === 'shared', manner);
  if (outcome === Outcome.refused) return Promise.resolve(use(null));
  claims.set(id, AsyncResource.bind(onOutcome));
  signal?.addEventListener('abort', onAbort, { once: true });
  onOutcome(outcome);
  return promise;
}

export class LockManager {
  constructor() {
    throw illegalConstructor();
  }

  async request(name: unknown, options: unknown, given: unknown = undefined): Promise<unknown> {
    const callback = given === undefined ? options : given;
    validateFunction(callback, 'callback');
    return withLock(`${name}`, (given === undefined ? undefined : options) ?? {}, callback as never);
  }

  async query(): Promise<Record<'held' | 'pending', object[]>> {
    const state = { held: [] as object[], pending: [] as object[] };
    for (const [name, isShared, threadId, isHeld] of native.list()) {
      const info = { name, mode: isShared ? 'shared' : 'exclusive', clientId: `node-${process.pid}-${threadId}` };
      state[isHeld ? 'held' : 'pending'].push(info);
    }
    return state;
  }
}
defineInterface(LockManager);

export const locks: LockManager = Object.create(LockManager.prototype);
