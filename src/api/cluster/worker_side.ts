// `cluster` in a worker. Its servers get their sockets, or their connections, from the primary.
import { lazy } from '../../engine/lazy.ts';
import { EventEmitter } from '../events/emitter.ts';
import { ConnectionHandle } from '../net/connection_handle.ts';
import { Kind } from '../net/descriptor.ts';
import type { AddressInfo, Handle } from '../net/handle.ts';
import { listenOn, ServerHandle } from '../net/listener_handle.ts';
import { isFull, type Server } from '../net/server.ts';
import { resolve } from '../path/posix.ts';
import { process } from '../process/process.ts';
import { clearInterval, maxDelay, setInterval } from '../timers/timeouts.ts';
import { Link, type Note, type Query } from './protocol.ts';
import { role } from './role.ts';
import { sides, Worker, type WorkerProcess } from './worker.ts';

const datagrams = lazy(() => import('../dgram/datagram_handle.ts'));

interface Listening extends EventEmitter {
  close(callback: () => void): unknown;
  _getServerData?(): unknown;
  _setServerData?(data: unknown): void;
}

type Served = Handle & { owner: object | undefined };

/** Stands in for a socket on which the primary accepts. */
class RelayHandle extends ServerHandle {
  readonly #name: Partial<AddressInfo> | undefined;
  readonly #keepAlive = setInterval(() => {}, maxDelay);

  constructor(name: Partial<AddressInfo> | undefined) {
    super(-1, name === undefined ? Kind.unix : Kind.tcp);
    this.#name = name;
  }

  override getsockname(out: Partial<AddressInfo>): number {
    Object.assign(out, this.#name);
    return 0;
  }

  protected override applyReference(): void {
    if (this.referenced) this.#keepAlive.ref();
    else this.#keepAlive.unref();
  }

  protected override release(): void {
    clearInterval(this.#keepAlive);
  }
}

/** A key with no handle is still being asked for. */
const served = new Map<string, Served | undefined>();
let link: Link;

/** Workers that ask for the same place in the same order share a socket, even on port 0. */
function freeKey({ type, fd, path, address, port }: Query): string {
  for (let index = 0; ; index++) {
    const key = JSON.stringify([type, fd, path, address, port, index]);
    if (!served.has(key)) return key;
  }
}

function handleFor(query: Query, { status = 0, name }: Note, shared: Handle | undefined): Served | number {
  if (status < 0) return status;
  if (shared === undefined) return new RelayHandle(name);
  return query.type === undefined ? listenOn(shared, query.backlog) : new (datagrams().DatagramHandle)(shared.detach());
}

function getServer(owner: Listening, asked: Query, callback: (status: number, handle: Handle | null) => void): void {
  // The primary may be in another directory.
  const query =
    asked.path === undefined || asked.path.startsWith('\0') ? asked : { ...asked, path: resolve(asked.path) };
  const key = freeKey(query);
  const forget = (): void => {
    served.delete(key);
    link.tell({ act: 'close', key });
  };
  served.set(key, undefined);
  link.ask({ act: 'queryServer', key, query, data: owner._getServerData?.() }, (reply, shared) => {
    if (!cluster.worker.isConnected()) return shared?.close();
    const handle = handleFor(query, reply, shared);
    if (typeof handle === 'number') {
      forget();
      return callback(handle, null);
    }
    if (reply.data !== undefined) owner._setServerData?.(reply.data);
    served.set(key, handle);
    const { close } = handle;
    handle.close = (done) => {
      if (!handle.closed) forget();
      close.call(handle, done);
    };
    callback(0, handle);
  });
  owner.once('listening', () => {
    cluster.worker.state = 'listening';
    const name: Partial<AddressInfo> = {};
    served.get(key)?.getsockname(name);
    link.tell({ act: 'listening', query: { ...asked, port: name.port ?? asked.port } });
  });
}

function takeConnection(request: Note, client: Handle): void {
  const handle = served.get(request.key as string) as ServerHandle | undefined;
  const server = handle?.owner as Server | undefined;
  const accepted = server !== undefined && (!isFull(server) || server.dropMaxConnection === true);
  link.reply(request, { accepted });
  if (accepted) handle?.onconnection(0, new ConnectionHandle(client.detach(), client.kind));
  else client.close();
}

function leave(): void {
  if (cluster.worker.isConnected()) cluster.worker.process.disconnect();
}

/** Closes every server, waits for their connections to end, and only then lets go of the primary. */
function disconnect(primaryKnows: boolean): void {
  cluster.worker.exitedAfterDisconnect = true;
  let open = 1;
  const onClosed = (): void => {
    if (--open > 0) return;
    if (primaryKnows) leave();
    else link.ask({ act: 'exitedAfterDisconnect' }, leave);
  };
  for (const handle of [...served.values()]) {
    if (handle === undefined) continue;
    open++;
    ((handle.owner as Listening | undefined) ?? handle).close(onClosed);
  }
  onClosed();
}

export const cluster = Object.assign(new EventEmitter(), {
  isWorker: true,
  isMaster: false,
  isPrimary: false,
  worker: undefined as unknown as Worker,
  Worker,
  _getServer: getServer,
});

export function becomeWorker(id: number): void {
  role.isWorker = true;
  const worker = new Worker({ id, state: 'online', process: process as unknown as WorkerProcess });
  cluster.worker = worker;
  link = new Link(worker.process, (note, handle) => {
    if (note.act === 'newconn' && handle !== undefined) takeConnection(note, handle);
    else if (note.act === 'disconnect') disconnect(true);
  });
  sides.set(worker, {
    disconnect() {
      if (worker.state === 'disconnecting' || worker.state === 'destroying') return;
      worker.state = 'disconnecting';
      disconnect(false);
    },
    kill() {
      if (worker.state === 'destroying') return;
      worker.exitedAfterDisconnect = true;
      if (!worker.isConnected()) process.exit(0);
      worker.state = 'destroying';
      link.ask({ act: 'exitedAfterDisconnect' }, leave);
      process.once('disconnect', () => process.exit(0));
    },
  });
  process.once('disconnect', () => {
    worker.emit('disconnect');
    if (!worker.exitedAfterDisconnect) process.exit(0);
  });
  link.tell({ act: 'online' });
}
