// What `dns` and `dns/promises` have in common. c-ares is not started until a program uses a resolver.
import { lazy } from '../../engine/lazy.ts';
import { getDefaultResultOrder, setDefaultResultOrder } from './lookup.ts';

export const resolvers = lazy(() => import('./resolver.ts'));

const errorNames = `NODATA FORMERR SERVFAIL NOTFOUND NOTIMP REFUSED BADQUERY BADNAME BADFAMILY BADRESP CONNREFUSED TIMEOUT
  FILE NOMEM DESTRUCTION BADSTR BADFLAGS NONAME BADHINTS NOTINITIALIZED LOADIPHLPAPI ADDRGETNETWORKPARAMS CANCELLED`;

const queryNames = `resolve resolve4 resolve6 resolveAny resolveCaa resolveCname resolveMx resolveNaptr resolveNs
  resolvePtr resolveSoa resolveSrv resolveTlsa resolveTxt reverse`;

export const sharedMembers = {
  getDefaultResultOrder,
  setDefaultResultOrder,
  getServers: (): string[] => resolvers().defaultResolver().getServers(),
  setServers: (servers: unknown): void => resolvers().setDefaultServers(servers),
  ...Object.fromEntries(errorNames.split(/\s+/).map((name) => [name, `E${name}`])),
  EOF: 'EOF',
};

/** The query methods of one of the two classes, as functions on the default resolver. */
export function defaultQueries(
  Class: 'Resolver' | 'PromisesResolver',
): Record<string, (...args: unknown[]) => unknown> {
  const queries = queryNames.split(/\s+/).map((name) => ({
    [name]: (...args: unknown[]): unknown =>
      Reflect.apply(Reflect.get(resolvers()[Class].prototype, name), resolvers().defaultResolver(), args),
  }));
  return Object.assign({}, ...queries);
}
