// node:http. Many programs load it for STATUS_CODES or METHODS alone, and few are both server and client.
import { defineLazy, exportsOf, lazy } from '../../engine/lazy.ts';
import { validateInteger } from '../../engine/validate.ts';
import type { Agent } from './agent.ts';
import { checkValue, isValidHeaderName, isValidHeaderValue, validateHeaderName } from './fields.ts';
import { methods, STATUS_CODES } from './protocol.ts';
import { defaultMaxHeaderSize, idleParsers } from './settings.ts';

const agents = lazy(() => import('./agent.ts'));
const clients = lazy(() => import('./client.ts'));
const connections = lazy(() => import('./server_connection.ts'));
const incoming = lazy(() => import('./incoming_message.ts'));
const masking = lazy(() => import('./websocket_mask.ts'));
const outgoing = lazy(() => import('./outgoing_message.ts'));
const proxies = lazy(() => import('./proxy.ts'));
const requests = lazy(() => import('./client_request.ts'));
const responses = lazy(() => import('./server_response.ts'));
const servers = lazy(() => import('./server.ts'));

function validateHeaderValue(name: string, value: unknown): void {
  checkValue(name, value, false);
}

function setMaxIdleHTTPParsers(max: number): void {
  validateInteger(max, 'max', 1);
  idleParsers.max = max;
}

export default defineLazy(
  {
    METHODS: methods.toSorted(),
    STATUS_CODES,
    isValidHeaderName,
    isValidHeaderValue,
    validateHeaderName,
    validateHeaderValue,
    setMaxIdleHTTPParsers,
    get maxHeaderSize(): number {
      return defaultMaxHeaderSize();
    },
    get globalAgent(): Agent {
      return agents().defaultAgent();
    },
    set globalAgent(agent: Agent) {
      agents().setDefaultAgent(agent);
    },
  },
  {
    _connectionListener: () => connections().connectionListener,
    ...exportsOf(agents, 'Agent'),
    ...exportsOf(requests, 'ClientRequest'),
    ...exportsOf(incoming, 'IncomingMessage'),
    ...exportsOf(outgoing, 'OutgoingMessage'),
    ...exportsOf(servers, 'Server', 'createServer'),
    ...exportsOf(responses, 'ServerResponse'),
    ...exportsOf(clients, 'get', 'request'),
    ...exportsOf(proxies, 'setGlobalProxyFromEnv'),
    ...exportsOf(masking, 'websocketMask', 'websocketUnmask'),
    WebSocket: () => Reflect.get(globalThis, 'WebSocket'),
    CloseEvent: () => Reflect.get(globalThis, 'CloseEvent'),
    MessageEvent: () => Reflect.get(globalThis, 'MessageEvent'),
  },
);
