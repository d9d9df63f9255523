// The handle of a socket, pipe or terminal.
import * as native from './connection_binding.js';
import { EBADF, Kind } from './descriptor.ts';
import type { ResourceType } from './handle.ts';
import { closeDescriptor } from './socket_binding.js';
import { StreamHandle } from './stream_handle.ts';

/** Shaped as Node's is, since interceptors replace a handle's connect() and complete the request themselves. */
export interface ConnectRequest {
  fd: number;
  oncomplete(status: number): void;
}

function resourceType(kind: number): ResourceType {
  if (kind === Kind.tcp) return 'TCPSocketWrap';
  return kind === Kind.terminal ? 'TTYWrap' : 'PipeWrap';
}

export class ConnectionHandle extends StreamHandle {
  /** With a negative `fd` it waits for connect(). */
  constructor(fd: number, kind: number, connection = native.newConnection()) {
    super(connection, fd, kind, resourceType(kind));
    if (fd >= 0) native.openConnection(connection, fd, kind);
  }

  protected override get isUnconnected(): boolean {
    return this.fd < 0;
  }

  /** Takes the request's socket, and abandons any earlier attempt. It is completed only if the status is zero. */
  connect(request: ConnectRequest, address: string, port: number | undefined): number {
    const { fd } = request;
    request.fd = -1;
    const status = this.closed ? EBADF : native.connectTo(this.stream, fd, address, port);
    if (status < 0) {
      closeDescriptor(fd);
      return status;
    }
    this.fd = fd;
    this.keepAliveState = undefined;
    this.mayCork = true;
    this.awaitConnection(request.oncomplete);
    return 0;
  }

  /** Turning it on also sends whatever is queued. */
  setBlocking(blocking: boolean): number {
    native.setBlocking(this.stream, Boolean(blocking));
    if (blocking) native.flushStream(this.stream);
    return 0;
  }
}
