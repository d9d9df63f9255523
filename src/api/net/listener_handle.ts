// The handle of a listening socket.
import { asResource } from '../../engine/async_context.ts';
import { BoundHandle, bindPath, bindTcp } from './bind.ts';
import { closeListener, type NativeListener, newListener, referenceListener } from './connection_binding.js';
import { ConnectionHandle } from './connection_handle.ts';
import { EADDRINUSE, EINVAL, Kind } from './descriptor.ts';
import { Handle } from './handle.ts';
import { kindOf, removeSocketFile, startListening } from './socket_binding.js';

const defaultBacklog = 511;

/** Where a server listens: on a descriptor, a path or a port, the first that is given. */
export interface Endpoint {
  fd?: number | undefined;
  path?: string | undefined;
  /** Every interface if absent. */
  address?: string | undefined;
  port?: number | undefined;
  ipv6Only?: boolean | undefined;
  reusePort?: boolean | undefined;
  backlog?: number | undefined;
}

export function bindEndpoint(endpoint: Endpoint): Handle | number {
  const { fd, path, address, port = 0 } = endpoint;
  if (fd !== undefined) {
    const kind = kindOf(fd);
    return kind === Kind.tcp || kind === Kind.unix ? new Handle(fd, kind) : EINVAL;
  }
  if (path !== undefined) return bindPath(path);
  const bound = bindTcp(address ?? '::', port, endpoint);
  const lacksIpv6 = address === undefined && typeof bound === 'number' && bound !== EADDRINUSE;
  return lacksIpv6 ? bindTcp('0.0.0.0', port, endpoint) : bound;
}

export class ServerHandle extends Handle {
  owner: object | undefined = undefined;
  onconnection: (status: number, client?: ConnectionHandle) => void = (_status, client) => client?.close();

  constructor(fd: number, kind: number) {
    super(fd, kind, kind === Kind.tcp ? 'TCPServerWrap' : 'PipeWrap');
  }
}

class ListenerHandle extends ServerHandle {
  readonly #listener: NativeListener;
  readonly #path: string | undefined;

  constructor(bound: Handle) {
    super(bound.detach(), bound.kind);
    this.#path = bound instanceof BoundHandle ? bound.path : undefined;
    const onAccept = (accepted: number): void => {
      if (accepted < 0) this.onconnection(accepted);
      else this.onconnection(0, new ConnectionHandle(accepted, this.kind));
    };
    const type = this.kind === Kind.tcp ? 'TCPSERVERWRAP' : 'PIPESERVERWRAP';
    this.#listener = asResource(type, this, () => newListener(this.fd, onAccept));
  }

  protected override applyReference(): void {
    referenceListener(this.#listener, this.referenced);
  }

  protected override release(): void {
    // The file goes first, or it might be another process's by then.
    if (this.#path !== undefined && !this.#path.startsWith('\0')) removeSocketFile(this.#path);
    closeListener(this.#listener);
  }
}

/** Takes over the handle, or closes it and gives the error. */
export function listenOn(bound: Handle, backlog: number | undefined): ServerHandle | number {
  if (bound instanceof ServerHandle) return bound;
  const status = startListening(bound.fd, Number(backlog) | 0 || defaultBacklog);
  if (status === 0) return new ListenerHandle(bound);
  bound.close();
  return status;
}
