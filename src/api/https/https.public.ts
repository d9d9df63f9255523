// node:https. A program that only serves never loads the client, nor the other way round.
import { defineLazy, exportsOf, lazy } from '../../engine/lazy.ts';
import type { ClientRequest } from '../http/client_request.ts';
import type { Agent } from './agent.ts';

const agents = lazy(() => import('./agent.ts'));
const httpAgents = lazy(() => import('../http/agent.ts'));
const requests = lazy(() => import('../http/client_request.ts'));
const servers = lazy(() => import('./server.ts'));

function request(input?: unknown, second?: unknown, third?: unknown): ClientRequest {
  const [options, callback] = requests().requestArguments(input, second, third);
  options._defaultAgent = https.globalAgent;
  return new (requests().ClientRequest)(options, callback);
}

function get(input?: unknown, second?: unknown, third?: unknown): ClientRequest {
  return request(input, second, third).end();
}

const https = defineLazy(
  { request, get },
  {
    ...exportsOf(agents, 'Agent'),
    globalAgent: (): Agent => new (agents().Agent)(httpAgents().globalAgentOptions()),
    ...exportsOf(servers, 'Server', 'createServer'),
  },
);

export default https;

// Proxy agents built on agent-base tell https from http by looking for this name in the stack.
//# sourceURL=node:https
