// axios over node:http: keep-alive, redirects, decompression, multipart, streams, timeout and abort.

import { once } from 'node:events';
import http from 'node:http';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { format } from 'node:util';
import { gzipSync } from 'node:zlib';
import axios from 'axios';

const print = (...parts) => console.log(format(...parts));
let connections = 0;
const server = http
  .createServer(async (req, res) => {
    const body = await buffer(req),
      url = new URL(req.url, 'http://local');
    const send = (status, value) =>
      res
        .writeHead(status, { 'content-type': 'application/json', 'content-encoding': 'gzip' })
        .end(gzipSync(JSON.stringify(value)));
    if (url.pathname === '/old') res.writeHead(307, { location: '/echo?moved=1' }).end();
    else if (url.pathname === '/echo')
      send(200, { method: req.method, search: url.search, auth: req.headers.authorization, body: String(body) });
    else if (url.pathname === '/size') send(200, { bytes: body.length, framing: req.headers['transfer-encoding'] });
    else if (url.pathname === '/form') {
      const form = await new Response(body, { headers: { 'content-type': req.headers['content-type'] } }).formData();
      send(200, { note: form.get('note'), name: form.get('doc').name, text: await form.get('doc').text() });
    } else if (url.pathname === '/hang') server.emit('hanging');
    else send(404, { unknown: url.pathname });
  })
  .on('connection', () => connections++)
  .listen(0, '127.0.0.1');
await once(server, 'listening');
const httpAgent = new http.Agent({ keepAlive: true, maxSockets: 1 });
const api = axios.create({ baseURL: `http://127.0.0.1:${server.address().port}`, httpAgent, proxy: false });
print((await api.get('/echo', { params: { q: 'a&b', page: 2 }, auth: { username: 'demo', password: 'demo' } })).data);
print((await api.put('/size', Readable.from(Array.from({ length: 64 }, () => Buffer.alloc(8192))))).data);
const form = new FormData();
form.append('note', 'naïve');
form.append('doc', new Blob(['one\ntwo'], { type: 'text/plain' }), 'list.txt');
print((await api.post('/form', form)).data);
print('connections for three requests:', connections);
print((await api.post('/old', { id: 7 })).data);
print(await api.get('/nope').catch((e) => [e.code, e.response.status, e.response.data]));
const stop = new AbortController();
server.once('hanging', () => stop.abort());
print('abort', await api.get('/hang', { signal: stop.signal }).catch((e) => e.code));
print('timeout', await api.get('/hang', { timeout: 100 }).catch((e) => e.code));
httpAgent.destroy();
server.closeAllConnections();
server.close();
