const assert = require('node:assert/strict');
const { once } = require('node:events');
const http = require('node:http');
const vm = require('node:vm');
const { Worker } = require('node:worker_threads');
const { test, runScript } = require('../../../tests/harness.cjs');

// Imports m.f, and exports a function g that calls it.
const binary = Buffer.from(
  '0061736d01000000010401600000020701016d0166000003020100070501016700010a0601040010000b',
  'hex',
);
const headers = { 'content-type': 'application/wasm' };
const responseOf = (body = binary, init = {}) => new Response(body, { headers, ...init });

test('a fetched module is instantiated, and named by its URL', async () => {
  const server = http.createServer((_request, response) => {
    response.writeHead(200, headers).write(binary.subarray(0, 5));
    setImmediate(() => response.end(binary.subarray(5)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/a.wasm`;
  let stack;
  const imports = { m: { f: () => (stack = new Error().stack) } };
  const { module, instance } = await WebAssembly.instantiateStreaming(fetch(url), imports).finally(() =>
    server.close(),
  );
  instance.exports.g();
  assert.ok(module instanceof WebAssembly.Module);
  assert.ok(stack.includes(`${url}:wasm-function[1]`), stack);
});

test('only an unread, successful response of the right type is compiled', async () => {
  const used = responseOf();
  await used.text();
  const code = 'ERR_WEBASSEMBLY_RESPONSE';
  const failure = new RangeError('lost');
  for (const [source, expected] of [
    [binary, { code: 'ERR_INVALID_ARG_TYPE' }],
    [new Response(binary), { code, message: /MIME type 'null'$/ }],
    [responseOf(binary, { status: 404 }), { code, message: /status code 404$/ }],
    [used, { code, message: /already been used$/ }],
    [responseOf(null), WebAssembly.CompileError],
    [responseOf(binary.subarray(0, -1)), WebAssembly.CompileError],
    [responseOf(new ReadableStream({ pull: (controller) => controller.error(failure) })), failure],
  ]) {
    await assert.rejects(WebAssembly.compileStreaming(source), expected);
  }
  await assert.rejects(WebAssembly.compileStreaming(Promise.reject(failure)), failure);
});

test('a context compiles modules of its own, unless it is forbidden to', async () => {
  const code = 'WebAssembly.compileStreaming(response).then((module) => module instanceof WebAssembly.Module)';
  const run = (wasm) => vm.runInNewContext(code, { response: responseOf() }, { contextCodeGeneration: { wasm } });
  assert.equal(await run(true), true);
  await assert.rejects(run(false), { name: 'CompileError' });
});

test('a worker can be stopped while it waits for a body', async () => {
  const code = `const pull = () => require('node:worker_threads').parentPort.postMessage(0);
    const body = new ReadableStream({ pull }, { highWaterMark: 0 });
    WebAssembly.compileStreaming(new Response(body, { headers: ${JSON.stringify(headers)} }));
    setInterval(() => {}, 1000);`;
  const worker = new Worker(code, { eval: true });
  await once(worker, 'message');
  assert.equal(await worker.terminate(), 1);
});

test('a program waits for the compilation, and then ends', () => {
  const { stdout, status } = runScript(() => {
    const response = fetch('data:application/wasm;base64,AGFzbQEAAAA=');
    WebAssembly.compileStreaming(response).then((module) => console.log(`${module}`));
  });
  assert.deepEqual([stdout, status], ['[object WebAssembly.Module]\n', 0]);
});

test('a response or a body that never comes does not keep a program alive', () => {
  const { stdout, status } = runScript(() => {
    const headers = { 'content-type': 'application/wasm' };
    WebAssembly.compileStreaming(new Promise(() => {}));
    WebAssembly.instantiateStreaming(new Response(new ReadableStream(), { headers }));
    require('node:vm').runInNewContext('WebAssembly.compileStreaming(new Promise(() => {}))');
    process.on('exit', () => console.log('ended'));
  });
  assert.deepEqual([stdout, status], ['ended\n', 0]);
});
