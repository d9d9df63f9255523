// Opens the socket for a URL. TLS has the defaults of tls.connect(), so the server is verified.
import { lazy } from '../../engine/lazy.ts';
import type { Buffer } from '../buffer/buffer.ts';
import { isIP } from '../net/ip.ts';
import { connect, type Socket } from '../net/socket.ts';
import type { UrlRecord } from '../url/url_record.ts';
import type { Upstream } from './incoming_body.ts';
import { bareHostname, isSecure, portOf } from './urls.ts';

const tls = lazy(() => import('../tls/connect.ts'));

const mostSessions = 100;
/** By host and port, oldest first. */
const sessions = new Map<string, Buffer>();

function connectSecurely(url: UrlRecord, options: { host: string }, offersHttp2: boolean): Socket {
  const key = url.host;
  const servername = isIP(options.host) === 0 ? options.host : undefined;
  const ALPNProtocols = offersHttp2 ? ['http/1.1', 'h2'] : ['http/1.1'];
  const socket = tls().connect({ ...options, servername, ALPNProtocols, session: sessions.get(key) });
  sessions.delete(key);
  return socket.on('session', (session: Buffer) => {
    // An unverified session must not spare a later connection the check.
    if (!socket.authorized) return;
    if (sessions.size === mostSessions) sessions.delete(sessions.keys().next().value as string);
    sessions.set(key, session);
  });
}

/** With a `tunnel`, only TLS is added. Neither function is called after abort(). */
export function dial(
  url: UrlRecord,
  tunnel: Socket | undefined,
  offersHttp2: boolean,
  onReady: (socket: Socket) => void,
  onError: (error: unknown) => void,
): Upstream {
  const host = bareHostname(url);
  const options = {
    host,
    port: portOf(url),
    socket: tunnel,
    noDelay: true,
    keepAlive: true,
    keepAliveInitialDelay: 60_000,
  };
  const socket = isSecure(url) ? connectSecurely(url, options, offersHttp2) : connect(options);
  let isAborted = false;
  const report = (error: unknown) => isAborted || onError(error);
  socket.on('error', report).once(isSecure(url) ? 'secureConnect' : 'connect', () => {
    if (isAborted) return;
    socket.off('error', report);
    onReady(socket);
  });
  return {
    resume() {},
    abort() {
      isAborted = true;
      socket.destroy();
    },
  };
}
