// fastify: schema validation, hooks with AsyncLocalStorage, a streamed reply, inject() and shutdown.

import { AsyncLocalStorage } from 'node:async_hooks';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { format } from 'node:util';
import Fastify from 'fastify';

const print = (...parts) => console.log(format(...parts));
const who = new AsyncLocalStorage(),
  books = [],
  app = Fastify();
app.addHook('preHandler', (req, _reply, done) => who.run(req.headers['x-user'] ?? 'nobody', done));
app.addHook('onClose', async () => print('closing with', books.length, 'books'));
const properties = { title: { type: 'string', minLength: 2 }, year: { type: 'integer' } };
const schema = {
  body: { type: 'object', required: ['title', 'year'], properties },
  response: { 201: { type: 'object', properties: { ...properties, addedBy: { type: 'string' } } } },
};
await app.register(
  async (api) => {
    api.post('/books', { schema }, async (req, reply) => {
      await sleep(req.body.year % 20);
      books.push(req.body);
      return reply.code(201).send({ ...req.body, addedBy: who.getStore(), shelfCode: 'hidden' });
    });
    api.get('/export', (_req, reply) =>
      reply
        .type('text/csv')
        .send(Readable.from(books.toSorted((a, b) => a.year - b.year).map((b) => `${b.year},${b.title}\n`))),
    );
  },
  { prefix: '/v1' },
);
const base = await app.listen({ host: '127.0.0.1', port: 0 });
const add = async (user, book) => {
  const res = await fetch(`${base}/v1/books`, {
    method: 'POST',
    body: JSON.stringify(book),
    headers: { 'content-type': 'application/json', 'x-user': user },
  });
  return `${res.status} ${await res.text()}`;
};
const answers = await Promise.all([
  add('ana', { title: 'Tides', year: '1999' }),
  add('bo', { title: 'Øar', year: 2001 }),
  add('cy', { title: 'X', year: 1 }),
]);
print(answers.join('\n'));
const csv = await fetch(`${base}/v1/export`);
print(csv.headers.get('content-type'), csv.headers.get('transfer-encoding'), JSON.stringify(await csv.text()));
const injected = await app.inject({ method: 'POST', url: '/v1/books', payload: { title: 'No socket', year: 2020 } });
print('inject', injected.statusCode, injected.headers['content-length'], injected.json());
print('inject', (await app.inject('/v2/books')).json());
await app.close();
print('listening', app.server.listening);
