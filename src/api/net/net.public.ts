// node:net. Many programs load it for isIP alone, so the classes load on first use.
import { defineLazy, lazy } from '../../engine/lazy.ts';
import { normalizeArgs } from './arguments.ts';
import * as defaults from './defaults.ts';
import { isIP, isIPv4, isIPv6 } from './ip.ts';

const sockets = lazy(() => import('./socket.ts'));
const servers = lazy(() => import('./server.ts'));
const blockLists = lazy(() => import('./block_list.ts'));
const addresses = lazy(() => import('./socket_address.ts'));
const boundSockets = lazy(() => import('./bound_socket.ts'));

export default defineLazy(
  {
    _normalizeArgs: normalizeArgs,
    isIP,
    isIPv4,
    isIPv6,
    getDefaultAutoSelectFamily: defaults.getDefaultAutoSelectFamily,
    setDefaultAutoSelectFamily: defaults.setDefaultAutoSelectFamily,
    getDefaultAutoSelectFamilyAttemptTimeout: defaults.getDefaultAutoSelectFamilyAttemptTimeout,
    setDefaultAutoSelectFamilyAttemptTimeout: defaults.setDefaultAutoSelectFamilyAttemptTimeout,
  },
  {
    BlockList: () => blockLists().BlockList,
    SocketAddress: () => addresses().SocketAddress,
    BoundSocket: () => boundSockets().BoundSocket,
    connect: () => sockets().connect,
    createConnection: () => sockets().connect,
    createServer: () => servers().createServer,
    Server: () => servers().Server,
    Socket: () => sockets().Socket,
    Stream: () => sockets().Socket,
  },
);
