// react-dom/server: a Suspense page streamed over HTTP (shell first), as a web stream and as a string.

import { once } from 'node:events';
import http from 'node:http';
import { createElement as h, Suspense, use } from 'react';
import { renderToPipeableStream, renderToReadableStream, renderToStaticMarkup } from 'react-dom/server';

const money = new Intl.NumberFormat('de-DE', { style: 'currency', currency: 'EUR' });
const Rows = ({ rows }) =>
  h(
    'ul',
    null,
    use(rows).map(([name, price]) => h('li', { key: name }, `${name} ${money.format(price)}`)),
  );
const Page = ({ rows }) =>
  h(
    'main',
    null,
    h('h1', null, 'Fish & <Chips>'),
    h(Suspense, { fallback: h('p', null, 'loading') }, h(Rows, { rows })),
  );
const data = Promise.withResolvers();
const server = http
  .createServer((_req, res) => {
    const page = renderToPipeableStream(h(Page, { rows: data.promise }), {
      onShellReady() {
        page.pipe(res.setHeader('content-type', 'text/html; charset=utf-8'));
      },
    });
  })
  .listen(0, '127.0.0.1');
await once(server, 'listening');
const res = await fetch(`http://127.0.0.1:${server.address().port}/`);
let shell = '',
  rest = '';
for await (const text of res.body.pipeThrough(new TextDecoderStream())) {
  if (shell.includes('</main>')) rest += text;
  else if ((shell += text).includes('</main>'))
    data.resolve([
      ['cod', 1234.5],
      ['żurek', 7],
    ]); // only after the shell arrived
}
const noScripts = (html) => html.replace(/<script[^>]*>.*?<\/script>/gs, '');
console.log('shell', res.headers.get('transfer-encoding'), noScripts(shell));
console.log('later', noScripts(rest));
server.close();
const many = Promise.resolve(Array.from({ length: 3000 }, (_, i) => [`魚${i}`, i]));
const stream = await renderToReadableStream(h('div', null, h(Rows, { rows: many })));
const html = await new Response(stream).text();
console.log('web stream', html.length, Buffer.byteLength(html), html.slice(-40));
console.log(renderToStaticMarkup(h('input', { disabled: true, style: { marginTop: 4 }, defaultValue: '"q"' })));
