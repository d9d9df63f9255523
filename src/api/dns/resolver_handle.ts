// What a Resolver's `_handle` is: a c-ares channel, and the queries on it in one form for callbacks and promises.
import { EINVAL } from '../net/descriptor.ts';
import { isIP } from '../net/ip.ts';
import { startEntry } from '../net/timing.ts';
import { asciiName } from './lookup.ts';
import { kindsByName, type RecordKind, resultOf } from './records.ts';
import * as native from './resolver_binding.js';

export type Done = (error: Error | null, result?: unknown) => void;
export type Server = [address: string, port: number];

// One entry for each query in flight, so that its channel is not collected.
const busy = new Set<object>();

/** Such as 'Aaaa'. */
export const titleOf = ({ name }: RecordKind): string => name.charAt(0) + name.slice(1).toLowerCase();

function queryError(syscall: string, code: string, hostname: string, errno?: number): Error {
  const error = Object.assign(new Error(`${syscall} ${code} ${hostname}`.trimEnd()), { errno, code, syscall });
  return hostname === '' ? error : Object.assign(error, { hostname });
}

export class ResolverHandle {
  readonly channel: native.Channel;

  constructor(timeout: number, tries: number, maxTimeout: number) {
    this.channel = native.openChannel(timeout, tries, Math.min(maxTimeout, 2 ** 31 - 1));
  }

  getServers(): Server[] {
    const entries = native.servers(this.channel).matchAll(/\[?([^,[\]]+)\]?:(\d+)(?:%[^,]*)?(?:,|$)/g);
    return Array.from(entries, ([, address, port]) => [address as string, Number(port)]);
  }

  #answer(syscall: string, kind: RecordKind, host: string, ttl: boolean, done: Done): native.Answer {
    const report = startEntry('dns', syscall, { host, ttl });
    const hold = { handle: this };
    busy.add(hold);
    return (failure, records) => {
      busy.delete(hold);
      const result = failure === '' ? resultOf(kind, records, ttl) : undefined;
      if (result === undefined) return done(queryError(syscall, failure || 'ENODATA', host));
      done(null, result);
      report?.({ result });
    };
  }

  query(kind: RecordKind, name: string, withTtl: boolean, done: Done): void {
    const answer = this.#answer(`query${titleOf(kind)}`, kind, name, withTtl, done);
    native.query(this.channel, asciiName(name), kind.type, answer);
  }

  /** Throws if it is no address. */
  reverse(ip: string, done: Done): void {
    if (isIP(ip) === 0) throw queryError('getHostByAddr', 'EINVAL', ip, EINVAL);
    // The hosts file and the servers may both give a name.
    const once: Done = (error, names) => (error ? done(error) : done(null, [...new Set(names as string[])]));
    native.reverse(
      this.channel,
      ip,
      this.#answer('getHostByAddr', kindsByName.get('PTR') as RecordKind, ip, false, once),
    );
  }
}
