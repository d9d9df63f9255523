// What `dns` and `dns/promises` have in common.
import { notBuilt } from '../../engine/errors.ts';
import { getDefaultResultOrder, setDefaultResultOrder } from './lookup.ts';

const errorNames = `NODATA FORMERR SERVFAIL NOTFOUND NOTIMP REFUSED BADQUERY BADNAME BADFAMILY BADRESP CONNREFUSED TIMEOUT
  FILE NOMEM DESTRUCTION BADSTR BADFLAGS NONAME BADHINTS NOTINITIALIZED LOADIPHLPAPI ADDRGETNETWORKPARAMS CANCELLED`;

const unbuiltNames = `Resolver getServers setServers resolve resolve4 resolve6 resolveAny resolveCaa resolveCname resolveMx
  resolveNaptr resolveNs resolvePtr resolveSoa resolveSrv resolveTlsa resolveTxt reverse`;

function unbuilt(name: string): () => never {
  return function refuse() {
    throw notBuilt(`dns.${name}`);
  };
}

export const sharedMembers = {
  getDefaultResultOrder,
  setDefaultResultOrder,
  ...Object.fromEntries(errorNames.split(/\s+/).map((name) => [name, `E${name}`])),
  EOF: 'EOF',
  ...Object.fromEntries(unbuiltNames.split(/\s+/).map((name) => [name, unbuilt(name)])),
};
