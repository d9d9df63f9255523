// net.BoundSocket: an address reserved now, for a server or a client to adopt later.
import { codedError, invalidArgValue } from '../../engine/errors.ts';
import { validateBoolean, validateObject, validateString } from '../../engine/validate.ts';
import { exceptionWithHostPort } from '../util/system_errors.ts';
import { type BindOptions, type BoundHandle, bindPath, bindTcp } from './bind.ts';
import type { AddressInfo } from './handle.ts';
import { checkedPort, isIP } from './ip.ts';

interface Options extends BindOptions {
  host?: string;
  port?: number;
  path?: string;
}

function bind(options: Options): BoundHandle {
  const { path, ipv6Only = false, reusePort = false, host = ipv6Only ? '::' : '0.0.0.0', port = 0 } = options;
  if (path !== undefined) {
    if ([options.host, options.port, options.ipv6Only, options.reusePort].some((value) => value !== undefined)) {
      throw invalidArgValue('options', options, 'path is mutually exclusive with host, port, ipv6Only, and reusePort');
    }
    validateString(path, 'options.path');
  }
  validateBoolean(ipv6Only, 'options.ipv6Only');
  validateBoolean(reusePort, 'options.reusePort');
  validateString(host, 'options.host');
  if (isIP(host) === 0) {
    const reason = 'must be a numeric IP address; net.BoundSocket does not perform DNS resolution';
    throw invalidArgValue('options.host', host, reason);
  }
  const bound = path === undefined ? bindTcp(host, checkedPort(port, 'options.port'), options) : bindPath(path);
  if (typeof bound === 'number') throw exceptionWithHostPort(bound, 'bind', path ?? host, port);
  return bound;
}

export let adoptBound: (socket: BoundSocket) => BoundHandle;

export class BoundSocket {
  #handle: BoundHandle | undefined;
  readonly #isPipe: boolean;

  static {
    adoptBound = (socket) => {
      const handle = socket.#owned();
      socket.#handle = undefined;
      return handle;
    };
  }

  constructor(options: Options = {}) {
    validateObject(options, 'options');
    this.#handle = bind(options);
    this.#isPipe = this.#handle.path !== undefined;
  }

  #owned(): BoundHandle {
    if (this.#handle !== undefined) return this.#handle;
    const message = 'The bound socket has already been adopted by a server or socket';
    throw codedError(Error, 'ERR_SOCKET_HANDLE_ADOPTED', message);
  }

  address(): Partial<AddressInfo> | string {
    const handle = this.#owned();
    const address = {};
    handle.getsockname(address);
    return handle.path ?? address;
  }

  fd(): number {
    return this.#owned().fd;
  }

  close(): void {
    adoptBound(this).close();
  }

  get isPipe(): boolean {
    return this.#isPipe;
  }

  [Symbol.dispose](): void {
    if (this.#handle !== undefined) this.close();
  }
}
