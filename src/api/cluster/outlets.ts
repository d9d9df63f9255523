// The primary's listening sockets, each open for as long as some worker uses it.
import type { SystemError } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { Kind } from '../net/descriptor.ts';
import { type AddressInfo, Handle } from '../net/handle.ts';
import { bindEndpoint } from '../net/listener_handle.ts';
import { Server } from '../net/server.ts';
import { widenPermissions } from '../net/socket_binding.js';
import { Queue } from '../stream/queue.ts';
import type { Link, Note, Query } from './protocol.ts';

const datagrams = lazy(() => import('../dgram/datagram_handle.ts'));

export interface Outlet {
  /** Replies to the worker's request. */
  join(link: Link, request: Note): void;
  /** Returns whether that was the last worker, and so the socket has closed. */
  leave(link: Link): boolean;
}

function bindShared(query: Query): Handle | number {
  if (query.type !== undefined) {
    const fd = datagrams().bindDatagrams({ ...query, type: query.type });
    return fd < 0 ? fd : new Handle(fd, Kind.udp);
  }
  const bound = bindEndpoint(query);
  const bits = (query.readableAll ? 0o444 : 0) | (query.writableAll ? 0o222 : 0);
  if (typeof bound !== 'number' && query.path !== undefined && bits !== 0) widenPermissions(query.path, bits);
  return bound;
}

/** Every worker gets the socket, and the kernel chooses among them. */
export class SharedOutlet implements Outlet {
  readonly #links = new Set<Link>();
  readonly #bound: Handle | number;

  constructor(query: Query) {
    this.#bound = bindShared(query);
  }

  join(link: Link, request: Note): void {
    this.#links.add(link);
    if (typeof this.#bound === 'number') link.reply(request, { status: this.#bound });
    else link.reply(request, {}, this.#bound);
  }

  leave(link: Link): boolean {
    if (!this.#links.delete(link) || this.#links.size > 0) return false;
    if (typeof this.#bound !== 'number') this.#bound.close();
    return true;
  }
}

/** The primary accepts, and offers each connection to the worker that has been free longest. */
export class RotatingOutlet implements Outlet {
  readonly #key: string;
  readonly #server = new Server();
  readonly #links = new Set<Link>();
  readonly #free = new Set<Link>();
  readonly #waiting = new Queue<Handle>();
  readonly #opened: Promise<Note>;

  constructor(key: string, query: Query) {
    this.#key = key;
    const { fd, path, address: host, port, ...rest } = query;
    this.#opened = new Promise((resolve) => {
      this.#server.on('error', ({ errno }: SystemError) => resolve({ status: errno }));
      this.#server.listen({ ...rest, ...(path === undefined ? { fd, host, port } : { path }) }, () => {
        (this.#server._handle as NonNullable<Server['_handle']>).onconnection = (_status, client) => {
          if (client !== undefined) this.#enqueue(client);
        };
        resolve({
          name: path === undefined ? ((this.#server.address() as AddressInfo | null) ?? undefined) : undefined,
        });
      });
    });
  }

  join(link: Link, request: Note): void {
    this.#links.add(link);
    void this.#opened.then((outcome) => {
      link.reply(request, outcome);
      if (outcome.status === undefined) this.#markFree(link);
    });
  }

  leave(link: Link): boolean {
    this.#free.delete(link);
    if (!this.#links.delete(link) || this.#links.size > 0) return false;
    for (const client of this.#waiting.takeAll()) client.close();
    this.#server.close();
    return true;
  }

  #enqueue(client: Handle): void {
    if (this.#links.size === 0) return client.close();
    this.#waiting.push(client);
    this.#offerNext();
  }

  #markFree(link: Link): void {
    if (!this.#links.has(link)) return;
    this.#free.add(link);
    this.#offerNext();
  }

  #offerNext(): void {
    const [link] = this.#free;
    if (link === undefined || this.#waiting.size === 0) return;
    const client = this.#waiting.shift();
    this.#free.delete(link);
    const onReply = ({ accepted }: Note): void => {
      // A worker that left without a word may have begun on it, so no other can have it.
      if (accepted === false) this.#enqueue(client);
      else client.close();
      if (accepted !== undefined) this.#markFree(link);
    };
    link.ask({ act: 'newconn', key: this.#key }, onReply, client);
  }
}
