// V8 aborts when its API is misused, and some misuses take a sequence of calls that the argument sweep would not
// find. Each case may return or throw; it runs in a process of its own, which must then end cleanly.
const assert = require('node:assert');
const { test } = require('../harness.cjs');
const { outputOf } = require('./limits.cjs');

const cases = {
  'transfer the Buffer pool': () => structuredClone(0, { transfer: [Buffer.from('a').buffer] }),
  'transfer wasm memory': () => structuredClone(0, { transfer: [new WebAssembly.Memory({ initial: 1 }).buffer] }),
  'read a byte stream into the Buffer pool': () =>
    new Blob(['a']).stream().getReader({ mode: 'byob' }).read(Buffer.from('a')),
  'detach what is being transferred'() {
    const buffer = new ArrayBuffer(9);
    structuredClone(
      [
        buffer,
        {
          get a() {
            return buffer.transfer();
          },
        },
      ],
      { transfer: [buffer] },
    );
  },
  'close a port that is being transferred'() {
    const [a, b] = [new MessageChannel(), new MessageChannel()];
    a.port1.postMessage(
      [
        b.port1,
        {
          get a() {
            return [a.port1.close(), b.port1.close(), gc()];
          },
        },
      ],
      [b.port1],
    );
  },
  'shrink the bytes being deserialized'() {
    const v8 = require('node:v8');
    const wire = v8.serialize([Buffer.alloc(9), 'x'.repeat(1 << 16)]);
    const view = new Uint8Array(new ArrayBuffer(wire.length, { maxByteLength: 1 << 20 }));
    view.set(wire);
    const reader = new v8.DefaultDeserializer(view);
    reader.readHeader();
    view.buffer.resize(0);
    reader.readValue();
  },
  're-enter a serializer'() {
    const writer = new (require('node:v8').DefaultSerializer)();
    writer.writeValue([
      {
        get a() {
          return [writer.releaseBuffer(), writer.writeValue(new Map()), gc()];
        },
      },
      'b',
    ]);
    writer.releaseBuffer();
  },
  'transfer one buffer under two ids'() {
    const writer = new (require('node:v8').Serializer)();
    const buffer = new ArrayBuffer(1);
    writer.transferArrayBuffer(1, buffer);
    writer.transferArrayBuffer(2, buffer);
    writer.writeValue(buffer);
  },
  'refuse a clone without throwing'() {
    const writer = new (require('node:v8').Serializer)();
    writer._getDataCloneError = () => undefined;
    writer.writeValue(Symbol());
  },
  'read a value before the header': () =>
    new (require('node:v8').Deserializer)(Buffer.from('5c0161', 'hex')).readValue(),
  'deserialize damaged bytes'() {
    const v8 = require('node:v8');
    const wire = v8.serialize(
      [new Map([[1n, /a/]]), new Error('e', { cause: [] }), new Uint16Array(2), new Date(0)].slice(),
    );
    for (let at = 0; at < 200; at++) {
      for (const byte of [0, 0x5c, 0x70, 0x75, 0x77, 0x6d, 0x7e, 0xff]) {
        try {
          v8.deserialize(Buffer.from(wire).fill(byte, at, at + 1));
        } catch {}
      }
    }
  },
  'name parameters badly': () => require('node:vm').compileFunction('', ['a b', '', '\ud800']),
  'extend a scope with a proxy': () =>
    require('node:vm').compileFunction('return a', [], { contextExtensions: [new Proxy({}, {})] })(),
  'use cached code of another kind'() {
    const vm = require('node:vm');
    const { cachedData } = vm.compileFunction('1;', [], { produceCachedData: true });
    new vm.Script('1;', { cachedData }).runInThisContext();
  },
  'use cached code as a function'() {
    const vm = require('node:vm');
    vm.compileFunction('1;', [], { cachedData: new vm.Script('1;').createCachedData() })();
  },
  'use truncated cached code'() {
    const vm = require('node:vm');
    const cachedData = new vm.Script('1;').createCachedData();
    for (let size = 0; size < cachedData.length; size += 7)
      new vm.Script('1;', { cachedData: cachedData.subarray(0, size) });
  },
  'cache asm.js'() {
    const script = new (require('node:vm').Script)('(function(){"use asm";function f(){return 1}return f})()');
    script.runInThisContext();
    script.createCachedData();
  },
  'contextify a revoked proxy'() {
    const { proxy, revoke } = Proxy.revocable({}, {});
    require('node:vm').createContext(proxy);
    revoke();
    require('node:vm').runInContext('try { var a = Object.keys(this) } catch {}; function b() {}', proxy);
  },
  'make a sandbox inherit from its global'() {
    const sandbox = require('node:vm').createContext();
    Object.setPrototypeOf(sandbox, require('node:vm').runInContext('this', sandbox));
    require('node:vm').runInContext('missing = absent', sandbox);
  },
  'time out inside a first load': () =>
    require('node:vm').runInNewContext(
      'for (const name of names) require(name); for (;;);',
      { require, names: ['http2', 'crypto', 'assert'] },
      { timeout: 1 },
    ),
  'time out inside a microtask': () =>
    require('node:vm').runInNewContext(
      'Promise.resolve().then(() => { for (;;); })',
      {},
      { timeout: 5, microtaskMode: 'afterEvaluate' },
    ),
  'throw from prepareStackTrace'() {
    Error.prepareStackTrace = () => require('node:fs').readFileSync('missing');
    require('node:util').getCallSites();
    return new Error('x').stack;
  },
  'poison Object.prototype'() {
    for (const key of ['code', 'errno', 'path', 'syscall', 'value', 'get', '0', '1', 'signal', 'type', 'name']) {
      Reflect.defineProperty(Object.prototype, key, {
        __proto__: null,
        set() {
          throw 1;
        },
        get() {},
      });
    }
    for (const use of [
      () => require('node:fs').statSync('missing'),
      () => require('node:os').cpus(),
      () => process.versions,
      () => require('node:os').constants,
    ]) {
      try {
        use();
      } catch {}
    }
  },
  'define odd environment variables'() {
    for (const key of ['', '=', '\0', 0, Symbol.iterator]) {
      for (const use of [Reflect.set, Reflect.get, Reflect.has, Reflect.deleteProperty, Reflect.defineProperty]) {
        try {
          use(process.env, key, { get() {} });
        } catch {}
      }
    }
    Object.create(process.env).A = 1;
    Object.freeze(process.env);
  },
  'read into a buffer that shrinks'() {
    const fs = require('node:fs');
    const view = new Uint8Array(new ArrayBuffer(1 << 20, { maxByteLength: 1 << 20 }));
    const done = [
      fs.promises.writeFile('out', view),
      new Promise((resolve) => fs.read(fs.openSync(process.execPath), view, resolve)),
      new Promise((resolve) => require('node:crypto').randomFill(view, resolve)),
      new Promise((resolve) => require('node:zlib').createGzip().end(view, resolve).resume()),
    ];
    view.buffer.resize(0);
    return Promise.allSettled(done);
  },
  async 'shrink a buffer queued on a socket'() {
    const net = require('node:net');
    const view = new Uint8Array(new ArrayBuffer(1 << 24, { maxByteLength: 1 << 24 }));
    const server = net.createServer((socket) => socket.resume()).listen('socket');
    const client = net.connect('socket', () => {
      client.end(view);
      setImmediate(() => view.buffer.resize(0));
    });
    await require('node:events')
      .once(client, 'close')
      .finally(() => server.close());
  },
  'make a histogram of odd bounds'() {
    const { createHistogram } = require('node:perf_hooks');
    const histogram = createHistogram({ lowest: 2n ** 40n, highest: 2n ** 63n - 1n, figures: 5 });
    histogram.record(2n ** 63n - 1n);
    histogram.add(histogram);
    createHistogram({ lowest: 2n ** 61n, highest: 2n ** 63n - 1n });
    return histogram.percentiles;
  },
  'nest a glob pattern deeply': () => require('node:path').matchesGlob('a', `${'{a,'.repeat(9000)}${'}'.repeat(9000)}`),
  'nest package exports deeply'() {
    const fs = require('node:fs');
    fs.mkdirSync('node_modules/deep', { recursive: true });
    fs.writeFileSync('node_modules/deep/package.json', `{"exports":${'['.repeat(200_000)}${']'.repeat(200_000)}}`);
    require('deep');
  },
  'require a long chain of ES modules'() {
    for (let i = 0; i < 300; i++)
      require('node:fs').writeFileSync(`${i}.mjs`, i === 0 ? '' : `import './${i - 1}.mjs'`);
    (function dive() {
      try {
        dive();
      } catch {
        require('./299.mjs');
      }
    })();
  },
  async 'link a vm module wrongly'() {
    const vm = require('node:vm');
    const synthetic = new vm.SyntheticModule(['a', 'a'], () => synthetic.setExport('b', 1));
    const module = new vm.SourceTextModule('import { a } from "a"; export default a');
    await module.link(() => synthetic);
    await Promise.allSettled([module.evaluate(), module.evaluate()]);
    module.createCachedData();
  },
};

for (const [name, misuse] of Object.entries(cases)) {
  test(name, () => {
    const holder = String(misuse).startsWith('(') ? `{ misuse: ${misuse} }` : `{ ${misuse} }`;
    const program = `async () => {
      try {
        await Object.values(${holder})[0]();
      } catch {}
      require('node:fs').writeSync(1, 'survived');
    }`;
    const flags = ['--expose-gc', '--experimental-vm-modules'];
    assert.deepStrictEqual(outputOf('ulimit -t 20', program, { flags }), ['survived']);
  });
}
