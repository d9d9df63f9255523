// What the argument sweep calls. A group names its builtins and globals, makes live objects whose methods are swept
// too, and adds the words that get a call past its checks. Modules that exist to reach outside the process
// (child_process, cluster, dgram, dns, repl, test) are in no group, and OUTWARD keeps out the rest of that kind.
const fs = require('node:fs');

const OUTWARD = new RegExp(
  [
    'kill|exec|abort$|exit|spawn|fork|debugProcess|dlopen|binding|chdir|umask|groups|^sete?[ug]id|priority',
    'connect|request$|fetch|send|listen2?$|^bind|lookup|createSocket|Handle$|proxyFromEnv|Worker$|^register$',
    'WebSocket|EventSource|BoundSocket|runMain|engine|setFlags|^start\\w+Profile|heapSnapshot',
    '^std(in|out|err)$|openStdin|^mainModule$',
    // With these a program may rightly break its own loader, or end itself.
    'registerHooks|CaptureCallback',
  ].join('|'),
  'i',
);
/** Their numbers are amounts of work, so a large one is merely slow. */
const COSTLY = /pbkdf2|scrypt|argon2|prime|DiffieHellman|generateKey|deriveBits|deriveKey/i;

const use = (name) => require(`node:${name}`);

function once(make) {
  let value;
  return () => (value ??= make());
}

const ecPair = once(() => use('crypto').generateKeyPairSync('ec', { namedCurve: 'P-256' }));
const rsaPair = once(() => use('crypto').generateKeyPairSync('rsa', { modulusLength: 1024 }));
const cipher = (make, name, ivSize, options) => () =>
  use('crypto')[make](name, Buffer.alloc(32), Buffer.alloc(ivSize), options);
const duplex = () => new (use('stream').PassThrough)();

function byteStream() {
  return new ReadableStream({ type: 'bytes', start: (controller) => controller.enqueue(new Uint8Array(9)) });
}

const groups = {
  buffer: {
    modules: ['buffer', 'string_decoder'],
    globals: ['TextEncoder', 'TextDecoder'],
    objects: {
      buffer: () => Buffer.alloc(70_000, 'ab'),
      blob: () => new Blob(['text', new Uint8Array(9)]),
      stringDecoder: () => new (use('string_decoder').StringDecoder)('utf16le'),
      encoder: () => new TextEncoder(),
      decoder: () => new TextDecoder(),
      legacyDecoder: () => new TextDecoder('shift_jis', { fatal: true }),
    },
  },
  fs: {
    modules: ['fs', 'fs/promises'],
    takesPaths: true,
    objects: {
      file: () => fs.promises.open('opened', 'w+'),
      dir: () => fs.opendirSync('listed'),
      watcher: () => fs.watch('listed'),
      reader: () => fs.createReadStream('file'),
      writer: () => fs.createWriteStream('written'),
    },
  },
  crypto: {
    modules: ['crypto'],
    words: [
      'sha256',
      'shake128',
      'aes-256-gcm',
      'aes-256-ccm',
      'aes-256-cbc',
      'id-aes256-wrap',
      'prime256v1',
      'ec',
    ].concat(['ed25519', 'hmac', 'der', 'pem', 'jwk', 'spki', 'pkcs8', 'raw', 'ieee-p1363', 'argon2id']),
    values: {
      ecPrivate: () => ecPair().privateKey,
      ecPublic: () => ecPair().publicKey,
      rsaPrivate: () => rsaPair().privateKey,
      secret: () => use('crypto').createSecretKey(Buffer.alloc(32)),
    },
    objects: {
      hash: () => use('crypto').createHash('sha256'),
      hmac: () => use('crypto').createHmac('sha1', 'key'),
      gcm: cipher('createCipheriv', 'aes-256-gcm', 12),
      ccm: cipher('createDecipheriv', 'aes-256-ccm', 12, { authTagLength: 16 }),
      cbc: cipher('createDecipheriv', 'aes-256-cbc', 16),
      wrap: cipher('createCipheriv', 'id-aes256-wrap', 8),
      sign: () => use('crypto').createSign('sha256'),
      verify: () => use('crypto').createVerify('sha256'),
      ecdh: () => use('crypto').createECDH('prime256v1'),
      dh: () => use('crypto').getDiffieHellman('modp1'),
      key: () => ecPair().privateKey,
    },
  },
  webcrypto: {
    words: [
      'SHA-256',
      'AES-GCM',
      'AES-CTR',
      'AES-KW',
      'HMAC',
      'HKDF',
      'ECDSA',
      'Ed25519',
      'P-256',
      'raw',
      'jwk',
      'spki',
    ],
    values: {
      usages: () => ['sign'],
      aesKey: () =>
        use('crypto').createSecretKey(Buffer.alloc(32)).toCryptoKey('AES-GCM', true, ['encrypt', 'decrypt']),
      ecKey: () => ecPair().privateKey.toCryptoKey({ name: 'ECDSA', namedCurve: 'P-256' }, true, ['sign']),
    },
    objects: { crypto: () => crypto, subtle: () => crypto.subtle },
  },
  zlib: {
    modules: ['zlib'],
    values: { gzipped: () => use('zlib').gzipSync('text') },
    objects: Object.fromEntries(
      ['Deflate', 'Gunzip', 'BrotliCompress', 'ZstdDecompress'].map((kind) => [kind, () => new (use('zlib')[kind])()]),
    ),
  },
  text: {
    modules: ['path', 'path/win32', 'url', 'querystring', 'punycode'],
    globals: ['URLPattern'],
    objects: { url: () => new URL('web://user@name.invalid/a?b#c'), params: () => new URLSearchParams('a=b&c') },
  },
  // A table of two long values is rightly larger than the heap.
  util: { modules: ['util', 'util/types', 'assert', 'console'], except: /table$/ },
  engine: {
    modules: ['v8', 'vm', 'module'],
    values: { context: once(() => use('vm').createContext()), serialized: () => use('v8').serialize([new Map(), 1n]) },
    objects: {
      script: () => new (use('vm').Script)('this'),
      serializer: () => new (use('v8').DefaultSerializer)(),
      deserializer: () => new (use('v8').DefaultDeserializer)(use('v8').serialize(Buffer.alloc(9))),
    },
  },
  process: {
    modules: ['process', 'os', 'tty', 'timers', 'timers/promises', 'perf_hooks', 'async_hooks', 'diagnostics_channel'],
    objects: {
      performance: () => performance,
      histogram: () => use('perf_hooks').createHistogram(),
      delays: () => use('perf_hooks').monitorEventLoopDelay(),
      timeout: () => setTimeout(() => {}),
      storage: () => new (use('async_hooks').AsyncLocalStorage)(),
      resource: () => new (use('async_hooks').AsyncResource)('resource'),
    },
  },
  messaging: {
    modules: ['worker_threads', 'events'],
    globals: ['structuredClone', 'Event', 'EventTarget', 'AbortSignal', 'DOMException', 'MessageEvent'],
    values: { port: () => new MessageChannel().port1, ports: () => [new MessageChannel().port1] },
    objects: { port: () => new MessageChannel().port1, broadcast: () => new BroadcastChannel('name') },
  },
  streams: {
    modules: ['stream', 'stream/web', 'stream/consumers', 'readline'],
    words: ['bytes', 'byob', 'gzip'],
    values: { duplex, byteStream },
    objects: { duplex, byteStream, byob: () => byteStream().getReader({ mode: 'byob' }) },
  },
  protocols: {
    modules: ['net', 'tls', 'http', 'http2', '_http_common'],
    globals: ['Headers', 'Response', 'FormData'],
    // These two open connections; on other objects `get` is a plain accessor.
    except: /^http\.get$|Agent/,
    words: ['ipv6', '::1', '127.0.0.1', 'TLSv1.3'],
    values: { duplex },
    objects: {
      blockList: () => new (use('net').BlockList)(),
      tlsSocket: () => new (use('tls').TLSSocket)(duplex()),
      session: () => use('http2').performServerHandshake(duplex()),
      reply: () => new (use('http').ServerResponse)({ method: 'GET' }),
      headers: () => new Headers({ name: 'value' }),
      response: () => new Response('body'),
      form: () => new FormData(),
    },
  },
};

const LANGUAGE = new Set([Object, Function, Array, Error, Map, Set, Promise, Uint8Array].map((type) => type.prototype));

/** Yields each method and accessor of `object`, with those it inherits from anything but the language. */
function* members(object) {
  for (let owner = object; owner !== null && !LANGUAGE.has(owner); owner = Object.getPrototypeOf(owner)) {
    if (ArrayBuffer.isView(owner) || owner === Uint8Array) continue;
    for (const key of Object.getOwnPropertyNames(owner)) {
      if (key === 'constructor' || key.startsWith('_') || OUTWARD.test(key)) continue;
      const { value, get, set } = Object.getOwnPropertyDescriptor(owner, key);
      for (const fn of [value, get, set]) if (typeof fn === 'function') yield [key, fn];
    }
  }
}

/** Lists `{ name, fn, receiver }`, where `receiver()` makes the `this` of a call. */
async function targetsOf({ modules = [], globals = [], objects = {}, except }) {
  const targets = [];
  const seen = new Set();
  function add(name, fn, receiver) {
    if (seen.has(fn) || except?.test(name)) return;
    seen.add(fn);
    targets.push({ name, fn, receiver, costly: COSTLY.test(name) });
    for (const [key, member] of members(fn)) if (Object.hasOwn(fn, key)) add(`${name}.${key}`, member, () => fn);
    if (!fn.prototype || name.endsWith('ableState')) return;
    for (const [key, member] of members(fn.prototype)) add(`${name}#${key}`, member, () => Object.create(fn.prototype));
  }
  // The streams group covers these once.
  const inherited = (key, fn) =>
    (!modules.includes('stream') &&
      fn === Object.getOwnPropertyDescriptor(use('stream').Readable.prototype, key)?.value) ||
    key in use('events').prototype;
  for (const [name, receiver] of Object.entries(objects)) {
    for (const [key, fn] of members(await receiver())) {
      if (!inherited(key, fn))
        targets.push({ name: `${name}.${key}`, fn, receiver, live: true, costly: COSTLY.test(key) });
    }
  }
  for (const name of globals) add(name, globalThis[name], () => undefined);
  for (const name of modules) {
    const exports = use(name);
    if (typeof exports === 'function') add(name, exports, () => undefined);
    for (const key of Object.keys(exports)) {
      if (key.startsWith('_') || OUTWARD.test(key)) continue;
      if (typeof exports[key] === 'function') add(`${name}.${key}`, exports[key], () => exports);
    }
  }
  return targets;
}

module.exports = { groups, targetsOf };
