// dns.Resolver and dns.promises.Resolver, and the module's own functions, which use a default one.
import { codedError, invalidArgValue } from '../../engine/errors.ts';
import { lazy } from '../../engine/lazy.ts';
import {
  validateArray,
  validateFunction,
  validateInt32,
  validateString,
  validateUint32,
} from '../../engine/validate.ts';
import { checkedPort, invalidIp, isIP } from '../net/ip.ts';
import { kindsByName, type RecordKind } from './records.ts';
import { cancel, setLocalAddresses, setServers } from './resolver_binding.js';
import { type Done, ResolverHandle, type Server, titleOf } from './resolver_handle.ts';

const inspection = lazy(() => import('../util/inspect.ts'));

const usualPort = 53;
const withPort = ([address, port]: Server): string =>
  isIP(address) === 6 ? `[${address}]:${port}` : `${address}:${port}`;

function parseServer(text: unknown, index: number): Server {
  validateString(text, `servers[${index}]`);
  if (isIP(text) !== 0) return [text, usualPort];
  const [, address = '', port] = /^\[(.*)\](?::(\d+))?$/.exec(text) ?? /^([^:]*):(\d+)$/.exec(text) ?? [];
  if (isIP(address) === 0) throw invalidIp(text);
  return [address, checkedPort(Number(port ?? usualPort)) || usualPort];
}

class ResolverBase {
  _handle: ResolverHandle;

  constructor(options: { timeout?: number; tries?: number; maxTimeout?: number } | null = null) {
    const { timeout = -1, tries = 4, maxTimeout = 0 } = options ?? {};
    validateInt32(timeout, 'options.timeout', -1);
    validateInt32(tries, 'options.tries', 1);
    validateUint32(maxTimeout, 'options.maxTimeout');
    this._handle = new ResolverHandle(timeout, tries, maxTimeout);
  }

  cancel(): void {
    cancel(this._handle.channel);
  }

  getServers(): string[] {
    return (this._handle.getServers() ?? []).map((server) => (server[1] === usualPort ? server[0] : withPort(server)));
  }

  setServers(servers: unknown): void {
    validateArray(servers, 'servers');
    const list = servers.map(parseServer).flatMap(withPort);
    const fault = setServers(this._handle.channel, list.join(','));
    if (fault === undefined) return;
    const message = `c-ares failed to set servers: "${fault}" [${inspection().inspect(servers)}]`;
    throw codedError(Error, 'ERR_DNS_SET_SERVERS_FAILED', message);
  }

  /** The two may come in either order. */
  setLocalAddress(ipv4: unknown, ipv6?: unknown): void {
    validateString(ipv4, 'ipv4');
    if (ipv6 !== undefined) validateString(ipv6, 'ipv6');
    const byVersion = { 4: '', 6: '' };
    for (const address of ipv6 === undefined ? [ipv4] : [ipv4, ipv6]) {
      const version = isIP(address);
      if (version === 0 || byVersion[version] !== '') {
        const message = version === 0 ? 'Invalid IP address.' : `Cannot specify two IPv${version} addresses.`;
        throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE', message);
      }
      byVersion[version] = address;
    }
    setLocalAddresses(this._handle.channel, byVersion[4], byVersion[6]);
  }
}

type Start = (done: Done) => void;
/** Checks the arguments other than the callback. */
type Operation = (handle: ResolverHandle, name: unknown, options: unknown) => Start;

function checkName(name: unknown): asserts name is string {
  validateString(name, 'name');
  if (name.includes('\0')) throw invalidArgValue('name', name, 'must be a string without null bytes');
}

function queryOf(kind: RecordKind): Operation {
  return (handle, name, options) => {
    checkName(name);
    return (done) => handle.query(kind, name, Boolean((options as { ttl?: unknown } | undefined)?.ttl), done);
  };
}

const operations: Record<string, Operation> = {
  resolve(handle, name, rrtype = 'A') {
    validateString(rrtype, 'rrtype');
    const kind = kindsByName.get(rrtype);
    if (kind === undefined) throw invalidArgValue('rrtype', rrtype);
    return queryOf(kind)(handle, name, undefined);
  },
  reverse(handle, ip) {
    checkName(ip);
    return (done) => handle.reverse(ip, done);
  },
};
for (const kind of kindsByName.values()) {
  operations[`resolve${{ A: 4, AAAA: 6 }[kind.name] ?? titleOf(kind)}`] = queryOf(kind);
}

export class Resolver extends ResolverBase {}
export const PromisesResolver = class Resolver extends ResolverBase {};

for (const [method, operation] of Object.entries(operations)) {
  const withCallback = {
    [method](this: ResolverBase, name: unknown, ...rest: unknown[]): object {
      const [options, callback] = typeof rest[0] === 'function' ? [undefined, rest[0]] : rest;
      const start = operation(this._handle, name, options);
      validateFunction(callback, 'callback');
      start(callback as Done);
      return {};
    },
  };
  const withPromise = {
    [method](this: ResolverBase, name: unknown, options?: unknown): Promise<unknown> {
      const start = operation(this._handle, name, options);
      return new Promise((resolve, reject) => start((error, result) => (error ? reject(error) : resolve(result))));
    },
  };
  Object.assign(Resolver.prototype, withCallback);
  Object.assign(PromisesResolver.prototype, withPromise);
}

let shared: ResolverBase | undefined;

export const defaultResolver = (): ResolverBase => (shared ??= new ResolverBase());

/** Queries in flight finish on the servers that they had. */
export function setDefaultServers(servers: unknown): void {
  const replacement = new ResolverBase();
  replacement.setServers(servers);
  shared = replacement;
}
