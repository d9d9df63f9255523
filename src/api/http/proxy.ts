// An agent's way through a proxy. Plain HTTP is sent to it with absolute URLs; anything else needs a tunnel.
import { loadBuiltin } from '../../engine/builtins.ts';
import { codedError } from '../../engine/errors.ts';
import { validateObject } from '../../engine/validate.ts';
import { connect } from '../net/socket.ts';
import { process } from '../process/process.ts';
import {
  Agent,
  type ConnectionOptions,
  defaultAgent,
  globalAgentOptions,
  type OnSocket,
  setDefaultAgent,
} from './agent.ts';
import { authorityOf, ClientRequest, type RequestOptions } from './client_request.ts';
import type { IncomingMessage } from './incoming_message.ts';
import type { HttpSocket } from './outgoing_state.ts';
import { type ProxyServer, proxyFromEnv } from './proxy_settings.ts';
import { chooseProxyEnv, type ProxyEnv } from './settings.ts';

const proxies = new WeakMap<Agent, ProxyServer | null>();

/** The environment is read once. Throws if it names an invalid URL. */
export function proxyOf(agent: Agent): ProxyServer | null {
  if (!proxies.has(agent)) proxies.set(agent, proxyFromEnv(agent.options.proxyEnv ?? {}, agent.protocol));
  return proxies.get(agent) ?? null;
}

export function proxyFor(agent: Agent, target: ConnectionOptions): ProxyServer | null {
  const proxy = proxyOf(agent);
  return !target.socketPath && proxy?.serves(target.host || 'localhost', target.port) ? proxy : null;
}

export function connectToProxy(proxy: ProxyServer, { timeout }: ConnectionOptions): HttpSocket {
  const open = proxy.isSecure ? (loadBuiltin('tls') as { connect: typeof connect }).connect : connect;
  return open({ host: proxy.host, port: proxy.port, timeout, noDelay: true });
}

/** Makes a plain request's target absolute if it goes to a proxy, and gives the fields to add, names and values in turn. */
export function routeThroughProxy(request: ClientRequest, options: RequestOptions, authority: string): string[] {
  const proxy = request.protocol === 'http:' ? proxyFor(request.agent as Agent, options) : null;
  if (proxy === null) return [];
  if (request.path.startsWith('/')) request.path = `http://${authority}${request.path}`;
  const fields = proxy.authorization === undefined ? [] : ['proxy-authorization', proxy.authorization];
  return [...fields, 'proxy-connection', request.shouldKeepAlive ? 'keep-alive' : 'close'];
}

const tunnelError = (message: string, facts: object): Error =>
  Object.assign(codedError(Error, 'ERR_PROXY_TUNNEL', message), facts);

/** Calls back with a socket that leads to the target. */
export function openTunnel(
  proxy: ProxyServer,
  target: ConnectionOptions,
  timeout: number | undefined,
  done: OnSocket,
): void {
  const path = authorityOf(target.host || 'localhost', target.port);
  const headers = [
    ...(proxy.authorization ? ['proxy-authorization', proxy.authorization] : []),
    'proxy-connection',
    'keep-alive',
    'host',
    path,
  ];
  const createConnection = (): HttpSocket => connectToProxy(proxy, { timeout });
  const request = new ClientRequest({
    method: 'CONNECT',
    path,
    headers,
    timeout,
    setDefaultHeaders: false,
    createConnection,
  });
  request.once('error', done).on('error', () => {});
  request.on('timeout', () => {
    request.destroy(
      tunnelError(`Connection to establish proxy tunnel timed out after ${timeout}ms`, { proxyTunnelTimeout: timeout }),
    );
  });
  request.on(
    'connect',
    ({ httpVersion, statusCode, statusMessage }: IncomingMessage, socket: HttpSocket, rest: Uint8Array) => {
      if (statusCode !== 200) {
        socket.destroy();
        const answer = `HTTP/${httpVersion} ${statusCode} ${statusMessage}`;
        return done(
          tunnelError(`Failed to establish tunnel to ${path} via ${proxy.host}:${proxy.port}: ${answer}`, {
            statusCode,
          }),
        );
      }
      socket.setTimeout(0).unshift(rest);
      done(null, socket);
    },
  );
  request.end();
}

/** Returns a function that undoes it. */
export function setGlobalProxyFromEnv(proxyEnv: ProxyEnv = process.env): () => void {
  validateObject(proxyEnv, 'proxyEnv');
  const plain = proxyFromEnv(proxyEnv, 'http:');
  const secure = proxyFromEnv(proxyEnv, 'https:');
  if (plain === null && secure === null) return () => {};
  const https = secure && (loadBuiltin('https') as { Agent: typeof Agent; globalAgent: Agent });
  const [plainAgent, secureAgent] = [defaultAgent(), https?.globalAgent];
  const earlierEnv = chooseProxyEnv({ ...proxyEnv });
  if (plain) setDefaultAgent(new Agent(globalAgentOptions()));
  if (https) https.globalAgent = new https.Agent(globalAgentOptions());
  return () => {
    chooseProxyEnv(earlierEnv);
    if (plain) setDefaultAgent(plainAgent);
    if (https) https.globalAgent = secureAgent as Agent;
  };
}
