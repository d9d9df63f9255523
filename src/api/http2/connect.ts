// http2.connect(): from an authority to a socket, and a session over it.
import { codedError, invalidArgType } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { promisifyCustom } from '../../engine/symbols.ts';
import { validateNumber } from '../../engine/validate.ts';
import { isIP } from '../net/ip.ts';
import net from '../net/net.public.ts';
import type { Duplex } from '../stream/duplex.ts';
import { URL } from '../url/url.ts';
import { ClientHttp2Session } from './client_session.ts';
import { checkedOptions, type SessionOptions } from './options.ts';

const tls = lazy(() => import('../tls/tls.public.ts'));

interface Authority {
  protocol?: string | null;
  hostname?: string | null;
  host?: string | null;
  port?: string | number | null;
}

interface ConnectOptions extends SessionOptions {
  protocol?: string;
  servername?: string | undefined;
  allowHTTP1?: boolean;
  ALPNCallback?: unknown;
  createConnection?(authority: Authority, options: ConnectOptions): Duplex;
}

type Listener = (session: ClientHttp2Session) => void;

function openSocket(protocol: string, host: string, port: string, options: ConnectOptions): Duplex {
  if (protocol === 'http:') return net.connect({ port, host, ...options });
  if (protocol !== 'https:') {
    throw codedError(Error, 'ERR_HTTP2_UNSUPPORTED_PROTOCOL', `protocol "${protocol}" is unsupported.`);
  }
  if (isIP(host) === 0) options.servername ??= host;
  return tls().default.connect(port, host, {
    ...options,
    ALPNProtocols: options.allowHTTP1 ? ['h2', 'http/1.1'] : ['h2'],
  });
}

export function connect(
  given: string | Authority,
  second?: ConnectOptions | Listener,
  third?: Listener,
): ClientHttp2Session {
  const listener = typeof second === 'function' ? second : third;
  const options = checkedOptions(typeof second === 'function' ? undefined : second);
  validateNumber(options.maxOriginSetSize ?? 0, 'options.maxOriginSetSize', 0);
  const authority: Authority = typeof given === 'string' ? new URL(given) : given;
  if (typeof authority !== 'object' || authority === null || Array.isArray(authority)) {
    throw invalidArgType('authority', ['string', 'Object', 'URL'], authority);
  }
  const protocol = authority.protocol || options.protocol || 'https:';
  const port = String(authority.port || (protocol === 'http:' ? 80 : 443));
  const host = authority.hostname?.replace(/^\[(.*)\]$/, '$1') || authority.host || 'localhost';
  const name = options.servername || (isIP(host) === 6 ? `[${host}]` : host);
  const socket =
    typeof options.createConnection === 'function'
      ? options.createConnection(authority, options)
      : openSocket(protocol, host, port, options);
  const session = new ClientHttp2Session(options, socket, {
    scheme: protocol.slice(0, -1),
    authority: `${name}:${port}`,
  });
  if (typeof listener === 'function') session.once('connect', listener);
  return session;
}

function whenConnected(authority: string | Authority, options?: ConnectOptions): Promise<ClientHttp2Session> {
  return new Promise((resolve, reject) => {
    const session = connect(authority, options, () => resolve(session.off('error', reject))).once('error', reject);
  });
}

Object.defineProperty(connect, promisifyCustom, {
  value: Object.defineProperty(whenConnected, 'name', { value: 'connect' }),
});
