// Opening a socket and giving it its local address.
import { EACCES, ENOENT, Kind } from './descriptor.ts';
import { Handle } from './handle.ts';
import { isIP } from './ip.ts';
import { bindSocket, closeDescriptor, openSocket, removeSocketFile, socketOption } from './socket_binding.js';

export interface BindOptions {
  ipv6Only?: boolean | undefined;
  reusePort?: boolean | undefined;
}

/** A bound socket that nothing watches yet. It removes its file, if it made one, when it closes. */
export class BoundHandle extends Handle {
  path: string | undefined = undefined;

  protected override release(): void {
    if (this.fd >= 0 && this.path !== undefined && !this.path.startsWith('\0')) removeSocketFile(this.path);
    super.release();
  }
}

function boundOrStatus(fd: number, kind: number, status: number): BoundHandle | number {
  if (status === 0) return new BoundHandle(fd, kind);
  closeDescriptor(fd);
  return status;
}

export function bindTcp(address: string, port: number, options: BindOptions = {}): BoundHandle | number {
  const version = isIP(address) || 4;
  const fd = openSocket(version, false);
  if (fd < 0) return fd;
  socketOption(fd, 'reuseAddress', 1);
  if (version === 6) socketOption(fd, 'ipv6Only', options.ipv6Only ? 1 : 0);
  const status = options.reusePort ? socketOption(fd, 'reusePort', 1) : 0;
  return boundOrStatus(fd, Kind.tcp, status || bindSocket(fd, address, port));
}

export function bindPath(path: string): BoundHandle | number {
  const fd = openSocket(0, false);
  if (fd < 0) return fd;
  const status = bindSocket(fd, path, undefined);
  // Node reports a missing directory as Windows does.
  const bound = boundOrStatus(fd, Kind.unix, status === ENOENT ? EACCES : status);
  if (typeof bound !== 'number') bound.path = path;
  return bound;
}
