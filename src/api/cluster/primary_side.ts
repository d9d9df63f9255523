// `cluster` in the primary: it forks workers, follows their lives and opens sockets for them.

import { defineLazy } from '../../engine/lazy.ts';
import { nextTick } from '../../engine/ticks.ts';
import childProcess from '../child_process/child_process.public.ts';
import { EventEmitter } from '../events/emitter.ts';
import { isIP } from '../net/ip.ts';
import { relative } from '../path/posix.ts';
import { process } from '../process/process.ts';
import { type Outlet, RotatingOutlet, SharedOutlet } from './outlets.ts';
import { Link, type Note, type Query } from './protocol.ts';
import { sides, Worker, type WorkerProcess } from './worker.ts';

const SCHED_NONE = 1;
const SCHED_RR = 2;

interface Settings {
  exec?: string | undefined;
  args?: string[];
  execArgv?: string[];
  silent?: boolean;
  [forkOption: string]: unknown;
}

const outlets = new Map<string, Outlet>();
/** That of the first server to ask. */
const serverData = new WeakMap<Outlet, unknown>();
const whenAllGone: (() => void)[] = [];
let lastId = 0;
/** Fixed when the first worker is set up. */
let policy: number | undefined;

function setupPrimary(changes?: Settings): void {
  const defaults = { args: process.argv.slice(2), exec: process.argv[1], execArgv: process.execArgv, silent: false };
  const settings = { ...defaults, ...cluster.settings, ...changes };
  cluster.settings = settings;
  policy ??= cluster.schedulingPolicy;
  nextTick(() => cluster.emit('setup', settings));
}

function leaveOutlet(key: string, link: Link): void {
  if (outlets.get(key)?.leave(link)) outlets.delete(key);
}

/** A socket's path holds about 100 bytes, and the worker has made it absolute. */
function withShortPath(query: Query): Query {
  if (!query.path?.startsWith('/')) return query;
  const path = `./${relative(process.cwd(), query.path)}`;
  return path.length < query.path.length && query.path.length > 100 ? { ...query, path } : query;
}

function joinOutlet(link: Link, request: Note): void {
  const query = withShortPath(request.query as Query);
  const key = request.key as string;
  const rotates = policy === SCHED_RR && query.type === undefined;
  const outlet = outlets.get(key) ?? (rotates ? new RotatingOutlet(key, query) : new SharedOutlet(query));
  outlets.set(key, outlet);
  if (!serverData.has(outlet)) serverData.set(outlet, request.data);
  outlet.join(link, { ...request, data: serverData.get(outlet) });
}

function describeListening({ type, fd, path, address, port }: Query): object {
  const addressType = type ?? (path === undefined ? isIP(address) || 4 : -1);
  return { addressType, address: path ?? address ?? null, port: port ?? -1, fd };
}

function announce(worker: Worker, event: string, ...args: unknown[]): void {
  worker.emit(event, ...args);
  cluster.emit(event, worker, ...args);
}

function onRequest(worker: Worker, link: Link, request: Note): void {
  const { act } = request;
  if (act === 'online' || act === 'listening') {
    worker.state = act;
    announce(worker, act, ...(request.query ? [describeListening(request.query)] : []));
  } else if (act === 'queryServer') {
    if (!worker.exitedAfterDisconnect) joinOutlet(link, request);
  } else if (act === 'close') {
    leaveOutlet(request.key as string, link);
  } else if (act === 'exitedAfterDisconnect') {
    worker.exitedAfterDisconnect = true;
    link.reply(request);
  }
}

function forget(worker: Worker): void {
  delete cluster.workers[worker.id];
  if (Object.keys(cluster.workers).length === 0) for (const callback of whenAllGone.splice(0)) callback();
}

function fork(env?: object): Worker {
  cluster.setupPrimary();
  const id = ++lastId;
  const { exec, args, ...options } = cluster.settings;
  const child = childProcess.fork(exec, args, { ...options, env: { ...process.env, ...env, NODE_UNIQUE_ID: `${id}` } });
  const worker = new Worker({ id, process: child as unknown as WorkerProcess });
  const link: Link = new Link(worker.process, (request) => onRequest(worker, link, request));
  const leaveOutlets = (): void => {
    for (const key of outlets.keys()) leaveOutlet(key, link);
  };
  const onParting = (state: string, event: string, ...details: unknown[]): void => {
    if (!worker.isConnected()) leaveOutlets();
    if (!worker.isConnected() && worker.isDead()) forget(worker);
    worker.exitedAfterDisconnect = Boolean(worker.exitedAfterDisconnect);
    worker.state = state;
    announce(worker, event, ...details);
  };
  child.once('exit', (code: unknown, signal: unknown) => onParting('dead', 'exit', code, signal));
  child.once('disconnect', () => onParting('disconnected', 'disconnect'));
  worker.on('message', (message: unknown, handle: unknown) => cluster.emit('message', worker, message, handle));
  sides.set(worker, {
    disconnect() {
      worker.exitedAfterDisconnect = true;
      link.tell({ act: 'disconnect' });
      leaveOutlets();
      forget(worker);
    },
    kill: (signal) => child.kill(signal || 'SIGTERM'),
  });
  cluster.workers[id] = worker;
  nextTick(() => cluster.emit('fork', worker));
  return worker;
}

function disconnect(callback?: () => void): void {
  const workers = Object.values(cluster.workers);
  if (typeof callback === 'function') {
    if (workers.every((worker) => worker.isConnected())) nextTick(callback);
    else whenAllGone.push(callback);
  }
  for (const worker of workers) if (worker.isConnected()) worker.disconnect();
}

export const cluster = defineLazy(
  Object.assign(new EventEmitter(), {
    isWorker: false,
    isMaster: true,
    isPrimary: true,
    Worker,
    workers: {} as Record<number, Worker>,
    settings: {} as Settings,
    SCHED_NONE,
    SCHED_RR,
    setupPrimary,
    setupMaster: setupPrimary,
    fork,
    disconnect,
  }),
  { schedulingPolicy: (): number => (process.env.NODE_CLUSTER_SCHED_POLICY === 'none' ? SCHED_NONE : SCHED_RR) },
);
