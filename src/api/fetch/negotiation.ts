// The first secure connection on a route, until its handshake says which protocol it has. The exchanges that come
// meanwhile wait for that, since HTTP/2 would carry them all. A route that has chosen HTTP/1 is spared the wait.
import { lazy } from '../../engine/lazy.ts';
import { nextTick } from '../../engine/ticks.ts';
import type { Socket } from '../net/socket.ts';
import type { Exchange } from './exchange.ts';
import type { Upstream } from './incoming_body.ts';
import { type Shared, share, stopSharing } from './pool.ts';

const http2 = lazy(() => import('./http2_connection.ts'));

const mostRemembered = 1000;
/** Oldest first. */
const http1Routes = new Set<string>();

export class Negotiation implements Shared, Upstream {
  readonly hasRoom = true;
  readonly #route: string;
  /** Finds an exchange a carrier on this route. */
  readonly #assign: (exchange: Exchange) => void;
  readonly #waiting: Exchange[] = [];

  constructor(route: string, assign: (exchange: Exchange) => void) {
    this.#route = route;
    this.#assign = assign;
    if (!http1Routes.has(route)) share(route, this);
  }

  carry(exchange: Exchange): void {
    exchange.carrier = this;
    this.#waiting.push(exchange);
  }

  // An exchange that has given up is known by its having no carrier.
  resume(): void {}
  abort(): void {}

  #release(act: (exchange: Exchange) => void): void {
    stopSharing(this.#route, this);
    for (const exchange of this.#waiting.splice(0)) if (exchange.carrier === this) act(exchange);
  }

  chooseHttp1(): void {
    if (http1Routes.add(this.#route).size > mostRemembered)
      http1Routes.delete(http1Routes.keys().next().value as string);
    this.#release(this.#assign);
  }

  chooseHttp2(socket: Socket, first: Exchange): void {
    http1Routes.delete(this.#route);
    new (http2().Http2Connection)(this.#route, socket, this.#assign).carry(first);
    this.#release(this.#assign);
  }

  fail(error: unknown): void {
    this.#release((exchange) => exchange.fail(error));
  }

  /** The first exchange has given up. The others may be about to, if they have the same signal. */
  abandon(): void {
    nextTick(() => this.#release(this.#assign));
  }
}
