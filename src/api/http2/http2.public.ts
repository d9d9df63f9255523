// node:http2. Many packages load it and never use it, so all but the constants is made on first use.
import { defineLazy, exportsOf, lazy } from '../../engine/lazy.ts';
import { constants, sensitiveHeaders } from './constants.ts';

const client = lazy(() => import('./connect.ts'));
const servers = lazy(() => import('./server.ts'));
const settings = lazy(() => import('./settings.ts'));
const requests = lazy(() => import('./server_request.ts'));
const responses = lazy(() => import('./server_response.ts'));

export default defineLazy(
  { constants, sensitiveHeaders },
  {
    ...exportsOf(client, 'connect'),
    ...exportsOf(servers, 'createServer', 'createSecureServer', 'performServerHandshake'),
    ...exportsOf(settings, 'getDefaultSettings', 'getPackedSettings', 'getUnpackedSettings'),
    ...exportsOf(requests, 'Http2ServerRequest'),
    ...exportsOf(responses, 'Http2ServerResponse'),
  },
);
