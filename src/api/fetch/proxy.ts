// Goes through the proxy that the environment names. Plain HTTP is sent to it with whole URLs, and TLS in a tunnel.
import type { Buffer } from '../buffer/buffer.ts';
import { type ProxyServer, proxyFromEnv } from '../http/proxy_settings.ts';
import type { ProxyEnv } from '../http/settings.ts';
import type { Socket } from '../net/socket.ts';
import type { UrlRecord } from '../url/url_record.ts';
import { ClientConnection } from './client_connection.ts';
import { dial } from './dialing.ts';
import { Exchange } from './exchange.ts';
import { tunnelRefused } from './failures.ts';
import type { HeaderList } from './header_list.ts';
import type { Upstream } from './incoming_body.ts';
import { bareHostname, isSecure, parseUrl, portOf } from './urls.ts';

export interface ProxyHop {
  readonly server: ProxyServer;
  readonly url: UrlRecord;
  /** The header lines that are for the proxy itself. */
  readonly lines: string;
}

let known: { env: ProxyEnv; plain: ProxyHop | undefined; secure: ProxyHop | undefined } | undefined;

function hopFrom(env: ProxyEnv, protocol: string): ProxyHop | undefined {
  const server = proxyFromEnv(env, protocol);
  if (server === null) return undefined;
  const lines = server.authorization === undefined ? '' : `proxy-authorization: ${server.authorization}\r\n`;
  return { server, url: parseUrl(server.href), lines };
}

/** Unlike https.request, Node's fetch uses HTTP_PROXY when there is no HTTPS_PROXY. */
export function proxyFor(env: ProxyEnv, url: UrlRecord): ProxyHop | undefined {
  if (known?.env !== env) known = { env, plain: hopFrom(env, 'http:'), secure: hopFrom(env, 'https:') };
  const hop = (isSecure(url) && known.secure) || known.plain;
  return hop?.server.serves(bareHostname(url), portOf(url)) ? hop : undefined;
}

class Tunnel extends Exchange {
  readonly #offersHttp2: boolean;
  readonly #onReady: (socket: Socket) => void;
  readonly onError: (error: unknown) => void;

  constructor(
    url: UrlRecord,
    offersHttp2: boolean,
    onReady: (socket: Socket) => void,
    onError: (error: unknown) => void,
  ) {
    super(url, 'CONNECT');
    this.#offersHttp2 = offersHttp2;
    this.#onReady = onReady;
    this.onError = onError;
  }

  onResponse(status: number): void {
    this.abort();
    this.onError(tunnelRefused(status));
  }

  override onTakeOver(_headers: HeaderList, socket: Socket, rest: Buffer): void {
    socket.on('error', this.onError);
    if (rest.length > 0) {
      // The client speaks first, so these bytes are the proxy's and must not pass for the server's.
      socket.destroy(new Error('the proxy sent data before the tunnel was used'));
    } else {
      this.carrier = dial(this.url, socket, this.#offersHttp2, this.#onReady, this.onError);
    }
  }
}

/** As dial(). */
export function dialThrough(
  proxy: ProxyHop,
  url: UrlRecord,
  offersHttp2: boolean,
  onReady: (socket: Socket) => void,
  onError: (error: unknown) => void,
): Upstream {
  const tunnel = new Tunnel(url, offersHttp2, onReady, onError);
  new ClientConnection(proxy.url.href).open(tunnel, proxy);
  return tunnel;
}
