// node:_http_agent, an old name for part of node:http.
import { Agent, defaultAgent } from './agent.ts';

export default {
  Agent,
  get globalAgent(): Agent {
    return defaultAgent();
  },
};
