// Sockets and servers that travel with a message: the descriptor goes over the channel, and the other
// process builds the same kind of object around it.
import { codedError } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { ConnectionHandle } from '../net/connection_handle.ts';
import { Handle } from '../net/handle.ts';
import { Server } from '../net/server.ts';
import { Socket } from '../net/socket.ts';
import { kindOf } from '../net/socket_binding.js';

const datagrams = lazy(() => import('../dgram/socket.ts'));

/** The fields that go with NODE_HANDLE. */
export interface HandleLabel {
  type: 'net.Socket' | 'net.Server' | 'net.Native' | 'dgram.Socket';
  /** Names the server that goes on counting this connection. */
  key?: number;
  dgramType?: string;
}

export interface Parcel {
  label: HandleLabel;
  fd: number;
  /** Runs once the other process has the descriptor, or never will. */
  afterDelivery?(): void;
}

/** One channel's record of the connections that it has passed on, which their servers still count. */
export class Ledger {
  readonly #accounts = new Map<number, { server: Server; count: number }>();
  #lastKey = 0;

  add(server: Server): number {
    let key = this.#accounts.keys().find((known) => this.#accounts.get(known)?.server === server);
    if (key === undefined) {
      const account = { server, count: 0 };
      key = ++this.#lastKey;
      this.#accounts.set(key, account);
      server._workers.push(account);
    }
    (this.#accounts.get(key) as { count: number }).count++;
    server._connections--;
    return key;
  }

  remove(key: number, count = 1): void {
    const account = this.#accounts.get(key);
    if (account === undefined) return;
    account.count -= count;
    if (account.count > 0) return;
    this.#accounts.delete(key);
    account.server._workers = account.server._workers.filter((other) => other !== account);
    account.server._emitCloseIfDrained();
  }

  clear(): void {
    for (const [key, { count }] of this.#accounts) this.remove(key, count);
  }
}

function packSocket(socket: Socket, handle: Handle, keepOpen: boolean, ledger: Ledger): Parcel {
  const parcel: Parcel = { label: { type: 'net.Socket' }, fd: handle.fd };
  if (keepOpen) return parcel;
  if (socket._server instanceof Server) {
    parcel.label.key = ledger.add(socket._server);
    socket._server = null;
  }
  socket.setTimeout(0);
  socket._handle?.readStop();
  socket._handle = null;
  parcel.afterDelivery = () => handle.close();
  return parcel;
}

export function validateSendable(value: unknown): void {
  if (value instanceof Socket || value instanceof Server || value instanceof Handle) return;
  if (value instanceof datagrams().Socket) return;
  throw codedError(TypeError, 'ERR_INVALID_HANDLE_TYPE', 'This handle type cannot be sent');
}

/** Nothing, if it has closed. */
export function pack(value: object, keepOpen: boolean, ledger: Ledger): Parcel | undefined {
  const handle = value instanceof Handle ? value : (value as { _handle: Handle | null })._handle;
  if (!handle || handle.fd < 0) return undefined;
  if (value instanceof Socket) return packSocket(value, handle, keepOpen, ledger);
  if (value instanceof Server) return { label: { type: 'net.Server' }, fd: handle.fd };
  if (value === handle) return { label: { type: 'net.Native' }, fd: handle.fd };
  return { label: { type: 'dgram.Socket', dgramType: (value as { type: string }).type }, fd: handle.fd };
}

/** `reportClosed` tells the sender that a connection which it counts has ended. */
export function unpack({ type, key, dgramType }: HandleLabel, fd: number, reportClosed: (key: number) => void): object {
  if (type === 'net.Server') return new Server().listen(new Handle(fd, kindOf(fd)));
  if (type === 'dgram.Socket') return new (datagrams().Socket)(dgramType ?? 'udp4').bind(new Handle(fd, kindOf(fd)));
  if (type !== 'net.Socket') return new Handle(fd, kindOf(fd));
  const socket = new Socket({ handle: new ConnectionHandle(fd, kindOf(fd)) });
  if (key !== undefined) socket._server = { _connections: 1, _emitCloseIfDrained: () => reportClosed(key) };
  return socket;
}
