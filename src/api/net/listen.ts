// server.listen(): from its many forms to an Endpoint, and from there to a listening handle, which in a
// cluster worker comes from the primary.
import { errorMessage, errorName } from '../../engine/engine_binding.js';
import { codedError, invalidArgValue } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import { nextTick } from '../../engine/ticks.ts';
import { type AbortSignalLike, validateAbortSignal } from '../../engine/validate.ts';
import { role } from '../cluster/role.ts';
import { channel } from '../diagnostics_channel/channel.ts';
import { errnoException } from '../util/system_errors.ts';
import { isPath, normalizeArgs } from './arguments.ts';
import { adoptBound, BoundSocket } from './bound_socket.ts';
import { Handle } from './handle.ts';
import { checkedPort, isIP } from './ip.ts';
import { bindEndpoint, type Endpoint, listenOn } from './listener_handle.ts';
import { type Server, serveOn } from './server.ts';
import { widenPermissions } from './socket_binding.js';

const dns = lazy(() => import('../dns/dns.public.ts'));
const cluster = lazy(() => import('../cluster/cluster.public.ts'));

const started = channel('tracing:net.server.listen:asyncStart');
const succeeded = channel('tracing:net.server.listen:asyncEnd');
const failed = channel('tracing:net.server.listen:error');

interface ListenOptions {
  port?: unknown;
  host?: string;
  path?: unknown;
  fd?: unknown;
  handle?: ListenOptions;
  _handle?: ListenOptions;
  backlog?: number;
  exclusive?: boolean;
  ipv6Only?: boolean;
  reusePort?: boolean;
  readableAll?: boolean;
  writableAll?: boolean;
  signal?: AbortSignalLike;
}

export function listenError(status: number, syscall: string, endpoint: Endpoint): Error {
  const address = endpoint.path ?? endpoint.address ?? (endpoint.port === undefined ? null : '::');
  const port = endpoint.path === undefined ? endpoint.port : -1;
  const place = address === null ? '' : ` ${address}${port && port > 0 ? `:${port}` : ''}`;
  const code = errorName(status);
  const error = new Error(`${syscall} ${code}: ${errorMessage(status)}${place}`);
  return Object.assign(error, { code, errno: status, syscall, address }, port ? { port } : {});
}

function start(server: Server, endpoint: Endpoint, bound: Handle | number): void {
  const handle = typeof bound === 'number' ? bound : listenOn(bound, endpoint.backlog);
  if (typeof handle === 'number') {
    const error = listenError(handle, 'listen', endpoint);
    if (failed.hasSubscribers) failed.publish({ server, error });
    nextTick(() => server.emit('error', error));
    return;
  }
  serveOn(server, handle);
  const address = endpoint.path ?? endpoint.address ?? (handle.ipVersion() === 4 ? '0.0.0.0' : '::');
  server._connectionKey = `${isIP(address) || -1}:${address}:${endpoint.port ?? -1}`;
  if (succeeded.hasSubscribers) succeeded.publish({ server });
  nextTick(() => server._handle && server.emit('listening'));
}

function open(server: Server, endpoint: Endpoint, options: ListenOptions): void {
  if (!role.isWorker || options.exclusive || endpoint.reusePort) return start(server, endpoint, bindEndpoint(endpoint));
  const id = server._listeningId;
  const permissions = { readableAll: options.readableAll, writableAll: options.writableAll };
  cluster().default._getServer(server, { ...endpoint, ...permissions }, (status, handle) => {
    if (id !== server._listeningId) handle?.close();
    else if (handle) start(server, endpoint, handle);
    else server.emit('error', bindError(status, endpoint));
  });
}

function bindError(status: number, { path, address, port }: Endpoint): Error {
  const place = `${path ?? address ?? null}${port ? `:${port}` : ''}`;
  return Object.assign(
    errnoException(status, 'bind', place),
    { address: path ?? address ?? null },
    port ? { port } : {},
  );
}

function listenOnPort(server: Server, options: ListenOptions, backlog: number | undefined): void {
  const port = checkedPort(options.port ?? 0, 'options.port');
  const endpoint: Endpoint = {
    port,
    backlog,
    ipv6Only: options.ipv6Only === true,
    reusePort: options.reusePort === true,
  };
  if (!options.host) return open(server, endpoint, options);
  const id = server._listeningId;
  dns().default.lookup(options.host, { all: true }, (error: Error | null, found: { address: string }[]) => {
    if (id !== server._listeningId) return;
    if (error) {
      server.emit('error', error);
      return;
    }
    // A link-local address cannot be bound without its zone.
    const usable = found.find(({ address }) => !/^fe[89ab].:/i.test(address)) ?? found[0];
    open(server, { ...endpoint, address: usable?.address }, options);
  });
}

function listenOnPath(server: Server, path: string, options: ListenOptions, backlog: number | undefined): void {
  const bits = (options.readableAll === true ? 0o444 : 0) | (options.writableAll === true ? 0o222 : 0);
  if (bits !== 0 && path.startsWith('\0')) {
    const reason = 'can not set readableAll or writableAllt to true when path is abstract unix socket';
    throw invalidArgValue('options', options, reason);
  }
  server._pipeName = path;
  open(server, { path, backlog }, options);
  const status = bits !== 0 && server._handle ? widenPermissions(path, bits) : 0;
  if (status === 0) return;
  server._handle?.close();
  server._handle = null;
  throw errnoException(status, 'uv_pipe_chmod');
}

function closeOnAbort(server: Server, signal: unknown): void {
  validateAbortSignal(signal, 'options.signal');
  if (signal === undefined) return;
  const close = (): void => void server.close();
  if (signal.aborted) return nextTick(close);
  signal.addEventListener('abort', close, { once: true });
  server.once('close', () => signal.removeEventListener('abort', close));
}

export function listen(server: Server, args: unknown[]): void {
  const [given, callback] = normalizeArgs<ListenOptions>(args);
  if (server._handle) {
    throw codedError(
      Error,
      'ERR_SERVER_ALREADY_LISTEN',
      'Listen method has been called more than once without closing.',
    );
  }
  if (started.hasSubscribers) started.publish({ server, options: given });
  if (callback !== null) server.once('listening', callback);
  const options = given._handle || given.handle || given;
  const backlog =
    options.backlog ||
    args
      .slice(1, 3)
      .map(Number)
      .find((value) => value > 0);
  server._listeningId++;
  server._pipeName = undefined;

  if (options instanceof BoundSocket) {
    const bound = adoptBound(options);
    server._pipeName = bound.path;
    closeOnAbort(server, given.signal);
    return start(server, { backlog: given.backlog ?? backlog }, bound);
  }
  if (options instanceof Handle) return start(server, { backlog }, options);
  closeOnAbort(server, options.signal);
  if (typeof options.fd === 'number' && options.fd >= 0) return open(server, { fd: options.fd | 0, backlog }, options);

  const { port, path } = options;
  const anyPort =
    args.length === 0 || typeof args[0] === 'function' || port === null || (port === undefined && 'port' in options);
  if (anyPort) return listenOnPort(server, { ...options, port: 0 }, backlog);
  if (typeof port === 'number' || typeof port === 'string') return listenOnPort(server, options, backlog);
  if (path && isPath(path)) return listenOnPath(server, path, options, backlog);
  const hasEither = 'port' in options || 'path' in options;
  throw invalidArgValue('options', options, hasEither ? 'is invalid' : 'must have the property "port" or "path"');
}
