// The stack can run out anywhere: inside a native call, a callback from one, or a builtin's first load. That must be
// a RangeError, and the same call must work once there is room.
const assert = require('node:assert');
const { test } = require('../harness.cjs');
const { outputOf } = require('./limits.cjs');

// Each is the first use in its process, and returns true.
const uses = {
  inspect: () =>
    require('node:util')
      .inspect(new Map([[1, new Error('x')]]))
      .startsWith('Map'),
  globals: () => new URL('a://b/c').host === 'b' && new TextDecoder('sjis').decode(new Blob([]).x) === '',
  fetchTypes: () => new Response('x', { headers: { a: 'b' } }).headers.get('a') === 'b',
  nativeError() {
    try {
      require('node:fs').readFileSync('missing');
    } catch (error) {
      if (error.code !== 'ENOENT') throw error;
      return true;
    }
  },
  files: () =>
    require('node:fs').readdirSync('.', { withFileTypes: true }).length > 0 && 'open' in require('node:fs').promises,
  crypto: () => require('node:crypto').createHmac('sha1', 'key').update('x').digest('hex').length === 40,
  zlib: () => require('node:zlib').gunzipSync(require('node:zlib').gzipSync('x'))[0] === 120,
  clone: () =>
    structuredClone({
      get a() {
        return new DOMException('b');
      },
    }).a.message === 'b',
  serialize: () => require('node:v8').deserialize(require('node:v8').serialize([Buffer.from('a')]))[0][0] === 97,
  vm: () =>
    require('node:vm').runInNewContext(
      'a + 1',
      {
        get a() {
          return 1;
        },
      },
      { timeout: 60_000 },
    ) === 2,
  environment: () => Object.keys(process.env).length > 0,
  servers: () => ['http', 'https', 'http2'].every((name) => require(name).createServer().listening === false),
  messages: () => new MessageChannel().port1.postMessage([1]) !== false,
  commonjs: () => require('./common.cjs') === true,
  json: () => require('./data.json') === true,
  stdout: () => process.stdout.write(''),
  timers: () => setTimeout(() => {}).hasRef() && setImmediate(() => {}).hasRef(),
};

for (const [name, use] of Object.entries(uses)) {
  test(`${name} at the end of the stack`, () => {
    const program = `() => {
      require('node:fs').writeFileSync('common.cjs', 'module.exports = true');
      require('node:fs').writeFileSync('data.json', 'true');
      const { use } = { ${String(use).startsWith(name) ? String(use).replace(name, 'use') : `use: ${use}`} };
      const errors = [];
      let depth = 0;
      function dive() {
        try {
          return dive();
        } catch (error) {
          errors[errors.length] = error;
          if (depth++ % 5 !== 0) throw error;
          return use();
        }
      }
      const results = [dive(), use()];
      // V8 words it in its own way while it compiles a regular expression.
      console.log(...results, errors.filter((error) => !/call stack size|Stack overflow/.test(error)).join());
    }`;
    assert.deepStrictEqual(outputOf(':', program), ['true true']);
  });
}

test('timers and ticks stay sound wherever an overflow stops them', () => {
  const program = () => {
    let [started, ran] = [0, 0];
    const count = () => ran++;
    const refreshed = setTimeout(() => {}, 1);
    const steps = [
      () => setTimeout(count, 1 + (started % 5)) && started++,
      () => clearTimeout(setTimeout(() => {}, 6 + (started % 3))),
      () => clearImmediate(setImmediate(() => {})),
      () => Object.assign(refreshed, { _idleTimeout: 1 + (started % 2) }).refresh(),
      () => process.nextTick(count, 0) ?? started++,
    ];
    function dive(step) {
      try {
        dive(step);
      } catch {}
      try {
        step();
      } catch {}
    }
    steps.forEach(dive);
    process.on('exit', () => console.log(ran === started));
  };
  assert.deepStrictEqual(outputOf(':', program, { flags: ['--stack-size=150'] }), ['true']);
});

// Here the stack fills with native frames as well, since each level is called back from C++.
function recurseThroughNativeCode() {
  const vm = require('node:vm');
  const trap = (again) => Object.defineProperty({}, 'a', { get: again, enumerable: true });
  const routes = {
    conversion: (again) => (process.env.NAME = { toString: again }),
    clone: (again) => structuredClone(trap(again)),
    serialize: (again) => require('node:v8').serialize(trap(again)),
    post: (again) => port1.postMessage(trap(again)),
    script: (again) => script.runInContext(Object.assign(context, { again })),
    interceptor: (again) =>
      vm.runInContext('a', Object.defineProperty(context, 'a', { get: again, configurable: true })),
    hostObject: (again) =>
      Object.assign(new (require('node:v8').DefaultSerializer)(), { _writeHostObject: again }).writeValue(
        Buffer.alloc(1),
      ),
  };
  const { port1 } = new MessageChannel();
  const context = vm.createContext();
  const script = new vm.Script('again()');
  for (const [name, route] of Object.entries(routes)) {
    try {
      const again = () => route(again);
      again();
    } catch (error) {
      console.log(error.name === 'RangeError' ? 'overflowed' : `${name}: ${error}`);
    }
  }
}

test('endless recursion through native code is a RangeError, in a worker too', () => {
  const inWorker = `() => new (require('node:worker_threads').Worker)(${JSON.stringify(`(${recurseThroughNativeCode})()`)}, { eval: true })`;
  for (const program of [recurseThroughNativeCode, inWorker]) {
    assert.deepStrictEqual(outputOf(':', program), new Array(7).fill('overflowed'));
  }
});
