// Chooses what carries an exchange: a dispatcher that the program has set, or else a pooled connection.
import { lazy } from '../../engine/lazy.ts';
import { channel } from '../diagnostics_channel/channel.ts';
import { globalProxyEnv } from '../http/settings.ts';
import type { UrlRecord } from '../url/url_record.ts';
import { ClientConnection } from './client_connection.ts';
import type { Dispatcher } from './dispatcher.ts';
import type { Exchange } from './exchange.ts';
import { findShared, takeIdle } from './pool.ts';
import type { ProxyHop } from './proxy.ts';
import { isSecure, portOf } from './urls.ts';

const proxies = lazy(() => import('./proxy.ts'));
const negotiations = lazy(() => import('./negotiation.ts'));
const reporting = lazy(() => import('./reporting.ts'));
const dispatchers = lazy(() => import('./dispatcher.ts'));

// Where setGlobalDispatcher() of npm's undici leaves one.
const newerGlobal = Symbol.for('undici.globalDispatcher.2');
const olderGlobal = Symbol.for('undici.globalDispatcher.1');
const globals = globalThis as Record<symbol, Dispatcher | undefined>;

const reports = [
  ...'create bodyChunkSent bodySent headers bodyChunkReceived trailers error'
    .split(' ')
    .map((stage) => `request:${stage}`),
  ...'beforeConnect connected connectError sendHeaders'.split(' ').map((stage) => `client:${stage}`),
].map((name) => channel(`undici:${name}`));
const isHeard = ({ hasSubscribers }: { hasSubscribers: boolean }): boolean => hasSubscribers;

// The Fetch Standard's list: ports of other protocols, whose servers might act on lines of a request.
const badPorts = new Set([
  0, 1, 7, 9, 11, 13, 15, 17, 19, 20, 21, 22, 23, 25, 37, 42, 43, 53, 69, 77, 79, 87, 95, 101, 102, 103, 104, 109, 110,
  111, 113, 115, 117, 119, 123, 135, 137, 139, 143, 161, 179, 389, 427, 465, 512, 513, 514, 515, 526, 530, 531, 532,
  540, 548, 554, 556, 563, 587, 601, 636, 989, 990, 993, 995, 1719, 1720, 1723, 2049, 3659, 4045, 4190, 5060, 5061,
  6000, 6566, 6665, 6666, 6667, 6668, 6669, 6679, 6697, 10080,
]);

/** A new string would have to be hashed each time that it is used as a key. */
let lastOrigin = '';

function checkedOrigin(url: UrlRecord): string {
  const origin = url.href.slice(0, url.pathStart);
  if (origin === lastOrigin) return lastOrigin;
  if (badPorts.has(portOf(url))) throw new Error('bad port');
  return (lastOrigin = origin);
}

function assign(exchange: Exchange, route: string, proxy: ProxyHop | undefined): void {
  if (exchange.upgrade !== undefined) return new ClientConnection(route).open(exchange, proxy);
  const carrier = takeIdle(route) ?? findShared(route);
  if (carrier !== undefined) return carrier.carry(exchange);
  const negotiation = isSecure(exchange.url)
    ? new (negotiations().Negotiation)(route, (other) => assign(other, route, proxy))
    : undefined;
  new ClientConnection(route).open(exchange, proxy, negotiation);
}

export function send(exchange: Exchange, given: Dispatcher | undefined): void {
  const { url } = exchange;
  const origin = checkedOrigin(url);
  const dispatcher = given ?? globals[newerGlobal] ?? globals[olderGlobal];
  const env = globalProxyEnv();
  const proxy = env && proxies().proxyFor(env, url);
  // Merely loading undici leaves a global one, which must not take requests past the proxy.
  const yieldsToProxy =
    given === undefined && dispatcher !== undefined && proxy !== undefined && dispatchers().isPlainAgent(dispatcher);
  if (dispatcher !== undefined && !yieldsToProxy) return dispatchers().dispatch(dispatcher, exchange);
  if (reports.some(isHeard)) reporting().report(exchange);
  assign(exchange, proxy === undefined ? origin : `${origin} ${proxy.url.href}`, proxy);
}
