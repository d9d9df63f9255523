// The values of the argument sweep, as recipes: a name in `makers`, or an object of recipes for an options bag.
// Each call builds its values anew. They are harmless wherever they land: a string is a name inside the scratch
// folder, and no number is small enough to be an open descriptor.
const { pathToFileURL } = require('node:url');

let buffers = [];
let receiver;

function tracked(size, options) {
  const buffer = new ArrayBuffer(size, options);
  new Uint8Array(buffer).fill(0x61);
  buffers.push(buffer);
  return buffer;
}

const resizable = () => tracked(1 << 16, { maxByteLength: 1 << 17 });

function detached(view) {
  (view.buffer ?? view).transfer();
  return view;
}

/** Takes away the memory of the current call's arguments. */
function releaseBuffers() {
  for (const buffer of buffers) {
    if (buffer.detached) continue;
    if (buffer.resizable) buffer.resize(0);
    else buffer.transfer(0);
  }
}

function sabotage() {
  const victim = receiver;
  receiver = undefined;
  releaseBuffers();
  for (const method of ['close', 'destroy', 'final', 'digest']) {
    try {
      victim?.[method]?.();
    } catch {}
  }
}

function refuse() {
  throw new Error('from user code');
}

function sabotaging(result) {
  return () => {
    sabotage();
    return result;
  };
}

const withGetter = (object, key, get) => Object.defineProperty(object, key, { get, enumerable: true });

function nested(wrap) {
  const value = Array.from({ length: 20_000 }).reduce(wrap, null);
  return () => value;
}

const constants = (values) => Object.fromEntries(values.map((value) => [`${typeof value} ${value}`, () => value]));

/** Numbers that a function may accept as an amount of work. */
const amounts = constants([4096, 65_535, 65_536, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1]);

const bytes = {
  buffer: () => Buffer.from(tracked(32)),
  block: () => Buffer.from(tracked(16)),
  large: () => Buffer.from(tracked(70_000)),
  tiny: () => new Uint8Array([0x61]),
  words: () => new Uint32Array(tracked(64), 8),
  doubles: () => new Float64Array(tracked(64)),
  dataView: () => new DataView(tracked(64), 3),
  arrayBuffer: () => tracked(32),
  shared: () => new Uint8Array(new SharedArrayBuffer(32, { maxByteLength: 64 })).fill(0x61),
  resizable,
  resizableView: () => new Uint8Array(resizable()),
  resizableBuffer: () => Buffer.from(resizable(), 4096, 8192),
  detached: () => detached(Buffer.from(tracked(32))),
  detachedArrayBuffer: () => detached(tracked(32)),
  detachedDataView: () => detached(new DataView(tracked(32))),
  outOfBounds() {
    const view = new Uint8Array(resizable(), 4096, 4096);
    view.buffer.resize(0);
    return view;
  },
  overstated: () =>
    Object.defineProperties(Buffer.from(tracked(32)), { length: { value: 1 << 20 }, byteLength: { value: 1 << 20 } }),
  misplaced: () => Object.defineProperty(Buffer.from(tracked(32)), 'byteOffset', { value: 1 << 30 }),
  vanishing: () => withGetter(Buffer.from(resizable()), 'length', sabotaging(1 << 16)),
};

const others = {
  ...constants([undefined, null, true, false, -1, -(2 ** 31), -(2 ** 53), 4096.5, Number.NaN, -Infinity, Infinity]),
  ...constants([2 ** 32 + 65_536, 2 ** 53 - 1, 2 ** 53, 1e300, -1n, 65_536n, 2n ** 63n, 2n ** 200n]),
  ...constants(['file', 'folder', 'missing', 'nul\0led', 'lone\ud800', 'é€😀', '%s%o%j%', 'a:b?c=%zz#d', 'data']),
  ...constants(['utf8', 'utf16le', 'latin1', 'hex', 'base64', 'buffer', 'w+', 'error']),
  long: () => 'x'.repeat(70_000),
  symbol: () => Symbol('odd'),
  url: () => pathToFileURL('file'),
  callback: () => () => {},
  thrower: () => refuse,
  saboteur: () => sabotage,
  bare: () => Object.create(null),
  date: () => new Date(Number.NaN),
  error: () => withGetter(new Error('odd'), 'stack', refuse),
  promise: () => Promise.resolve(),
  thenable: () => withGetter({}, 'then', refuse),
  map: () => new Map([[Symbol.iterator, null]]),
  aborted: () => AbortSignal.abort(),
  empty: () => [],
  strings: () => ['file', 'data'],
  pairs: () => [['file', 'data'], [null]],
  holes: () => new Array(4096),
  views: () => [bytes.buffer(), bytes.resizableView(), bytes.detached()],
  vanishingViews: () => withGetter([bytes.large(), bytes.resizableView()], 2, sabotaging(bytes.tiny())),
  throwingArray: () => withGetter(['file'], 1, refuse),
  deepArray: nested((inner) => [inner]),
  deepObject: nested((inner) => ({ inner })),
  cycle() {
    const list = [];
    list.push(list);
    return list;
  },
  sabotagingNumber: () => ({ valueOf: sabotaging(4096) }),
  sabotagingString: () => ({ toString: sabotaging('file') }),
  unconvertible: () => ({ [Symbol.toPrimitive]: refuse }),
  fakeBuffer: () => Object.create(Buffer.prototype),
  proxiedBuffer: () => new Proxy(bytes.buffer(), {}),
  proxiedArray: () => new Proxy(['file'], {}),
  throwingProxy: () => new Proxy({}, new Proxy({}, { get: () => refuse })),
  revoked() {
    const { proxy, revoke } = Proxy.revocable(() => {}, {});
    revoke();
    return proxy;
  },
};

const makers = { ...amounts, ...bytes, ...others };

/** An options bag notes in `asked` which keys were read. The key `!` names the one whose getter sabotages. */
function build(recipe, asked) {
  if (typeof recipe === 'string') return makers[recipe]();
  const bag = {};
  for (const [key, inner] of Object.entries(recipe)) if (key !== '!') bag[key] = build(inner, asked);
  if ('!' in recipe) withGetter(bag, recipe['!'], sabotaging(bag[recipe['!']]));
  return new Proxy(bag, {
    get(target, key) {
      if (typeof key === 'string' && !(key in Object.prototype)) asked.add(key);
      return target[key];
    },
  });
}

function buildArguments(recipes, self, asked) {
  buffers = [];
  receiver = self;
  return recipes.map((recipe) => build(recipe, asked));
}

module.exports = { amounts, bytes, makers, buildArguments, releaseBuffers };
