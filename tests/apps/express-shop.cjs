// express + compression: static files, ranges, ETags, JSON bodies, gzip/brotli and error handling.
const express = require('express'),
  compression = require('compression');
const fs = require('fs'),
  http = require('http'),
  os = require('os'),
  path = require('path'),
  zlib = require('zlib');
const print = (...parts) => console.log(require('util').format(...parts));
const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'shop-'));
const catalog = Array.from({ length: 4000 }, (_, i) => `sku-${i},crème ${i % 7}\n`).join('');
fs.writeFileSync(path.join(dir, 'catalog.txt'), catalog);
const app = express()
  .use(compression())
  .use('/files', express.static(dir))
  .use(express.json({ limit: '2kb' }));
app.post('/orders/:shop', (req, res) => {
  const total = req.body.lines.reduce((sum, l) => sum + l.qty * l.cents, 0);
  res
    .status(201)
    .cookie('cart', 'a b')
    .cookie('seen', '1')
    .json({ shop: req.params.shop, query: req.query, total, ip: req.ip });
});
app.get('/stock', async () => {
  throw Object.assign(new Error('warehouse closed'), { status: 503 });
});
app.use((err, _req, res, _next) => res.status(err.status).json({ problem: err.type ?? err.message }));
const server = app.listen(0, '127.0.0.1', async () => {
  const call = (method, url, headers = {}, body) =>
    new Promise((resolve, reject) => {
      http
        .request({ host: '127.0.0.1', port: server.address().port, method, path: url, headers }, (res) => {
          res
            .toArray()
            .then((parts) => resolve({ status: res.statusCode, h: res.headers, body: Buffer.concat(parts) }), reject);
        })
        .on('error', reject)
        .end(body);
    });
  const plain = await call('GET', '/files/catalog.txt');
  print('static', plain.status, plain.h['content-type'], plain.h['content-length'], String(plain.body) === catalog);
  for (const [coding, decode] of [
    ['gzip', zlib.gunzipSync],
    ['br', zlib.brotliDecompressSync],
  ]) {
    const r = await call('GET', '/files/catalog.txt', { 'accept-encoding': coding });
    print(
      'encoded',
      r.h['content-encoding'],
      r.h['transfer-encoding'],
      r.h.vary,
      r.body.length < 20000,
      String(decode(r.body)) === catalog,
    );
  }
  const part = await call('GET', '/files/catalog.txt', { range: 'bytes=15-28' });
  print('range', part.status, part.h['content-range'], String(part.body));
  print('cached', (await call('GET', '/files/catalog.txt', { 'if-none-match': plain.h.etag })).status);
  print('missing', (await call('GET', '/files/gone.txt')).status);
  const json = { 'content-type': 'application/json' },
    lines = JSON.stringify({
      lines: [
        { qty: 3, cents: 250 },
        { qty: 1, cents: 99 },
      ],
    });
  const order = await call(
    'POST',
    '/orders/caf%C3%A9?tag=a&tag=b',
    { ...json, 'content-encoding': 'gzip' },
    zlib.gzipSync(lines),
  );
  print('order', order.status, order.h['set-cookie'], order.h.etag, String(order.body));
  for (const args of [
    ['POST', '/orders/x', json, '{"lines":'],
    ['POST', '/orders/x', json, `["${'x'.repeat(5000)}"]`],
    ['GET', '/stock'],
  ]) {
    const r = await call(...args);
    print('error', r.status, String(r.body));
  }
  server.close(() => {
    fs.rmSync(dir, { recursive: true });
    print('closed');
  });
});
