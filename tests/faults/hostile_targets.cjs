// What the argument sweep calls. A group names its builtins and globals, makes live objects whose methods are swept
// too, and adds the words and option keys that get a call past its checks. The last group takes every builtin and
// global that no other names, so nothing new is missed.
const fs = require('node:fs');
const { once: event } = require('node:events');
const { DO_NOTHING, LOOPBACK, portOf, startServers, urlOf } = require('./hostile_guards.cjs');

/** They end the process whenever they succeed, so hostile_arguments_test.cjs has a test for them. */
const ENDINGS = /^process\.(exit|reallyExit|abort)$/;
const NOT_AN_API = /^_|^(std(in|out|err)|mainModule|env|constants)$/;
/** Each call is slow whatever it is given. */
const SLOW = /heapSnapshot|queryObjects|^test\b.*\brun$|^cluster\.fork$|^module\.register$/i;
/** Their numbers are amounts of work, so a large one is merely slow. */
const COSTLY = /pbkdf2|scrypt|argon2|prime|DiffieHellman|generateKey|deriveBits|deriveKey/i;

const use = (name) => require(name.includes(':') ? name : `node:${name}`);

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

const list = (text) => text.trim().split(/\s+/);

async function whenIt(happens, emitter) {
  await event(emitter, happens);
  return emitter;
}

const boundDatagrams = () => whenIt('listening', use('dgram').createSocket('udp4').bind(0, LOOPBACK));
const http2Client = () => whenIt('connect', use('http2').connect(urlOf('http', 'http2')));

/** What a server of its own is given for a request that is never answered. */
async function served(protocol, name, position) {
  const server = await whenIt('listening', use(protocol).createServer().listen(0, LOOPBACK));
  const url = `http://${LOOPBACK}:${server.address().port}`;
  if (protocol === 'http') use('http').request(url, { method: 'POST' }).write('body');
  else use('http2').connect(url).request({ ':method': 'POST' }).write('body');
  return (await event(server, name).finally(() => server.close()))[position];
}

function database() {
  const db = new (use('sqlite').Database)(':memory:');
  db.exec('CREATE TABLE t(a PRIMARY KEY); INSERT INTO t VALUES (1), (2)');
  return db;
}

function changeset() {
  const db = database();
  const session = db.createSession();
  db.exec('UPDATE t SET a = a + 5; INSERT INTO t VALUES (1)');
  return session.changeset();
}

const guest = () => ({ exports: { memory: new WebAssembly.Memory({ initial: 2 }) } });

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
    globals: ['crypto'],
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
    modules: ['v8', 'vm'],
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
    modules: ['events'],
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
  sockets: {
    modules: ['net', 'tls', '_tls_common', '_tls_wrap'],
    setUp: startServers,
    words: ['ipv6', '::1', LOOPBACK, 'TLSv1.3'],
    keys: list(`path timeout signal onread buffer callback family keepAliveInitialDelay blockList backlog socket
      key cert ca pfx crl ciphers session ALPNProtocols servername secureContext ticketKeys pskCallback dhparam`),
    values: { duplex },
    objects: {
      blockList: () => new (use('net').BlockList)(),
      socket: () => whenIt('connect', use('net').connect(portOf('http'), LOOPBACK)),
      server: () => use('tls').createServer(),
      tlsSocket: () =>
        whenIt('secureConnect', use('tls').connect(portOf('https'), LOOPBACK, { rejectUnauthorized: false })),
    },
  },
  http: {
    modules: ['http', 'https', ...list('agent client common incoming outgoing server').map((name) => `_http_${name}`)],
    setUp: startServers,
    words: ['POST', 'content-length', 'transfer-encoding'],
    keys: list('method path headers auth agent timeout signal maxHeaderSize uniqueHeaders createConnection maxSockets'),
    values: { duplex },
    objects: {
      outgoing: () => use('http').request(urlOf('http'), { method: 'POST' }),
      incoming: () => served('http', 'request', 0),
      reply: () => served('http', 'request', 1),
      agent: () => new (use('http').Agent)(),
    },
  },
  http2: {
    modules: ['http2'],
    setUp: startServers,
    keys: list(`:status :path :method settings customSettings maxFrameSize initialWindowSize maxSessionMemory offset
      length statCheck waitForTrailers endStream signal paddingStrategy`),
    values: { duplex },
    objects: {
      serverSession: () => use('http2').performServerHandshake(duplex()),
      clientSession: http2Client,
      clientStream: async () => (await http2Client()).request({ ':method': 'POST' }),
      serverStream: () => served('http2', 'stream', 0),
      reply: () => served('http2', 'request', 1),
    },
  },
  fetch: {
    globals: ['fetch', 'Headers', 'Request', 'Response', 'FormData', 'WebSocket'],
    setUp: async () => (await startServers()).http.on('upgrade', acceptWebSocket),
    words: ['POST', 'half'],
    values: { byteStream },
    objects: {
      headers: () => new Headers({ name: 'value' }),
      response: () => fetch(urlOf('http')),
      form: () => new FormData(),
      channel: () => whenIt('open', new WebSocket(urlOf('ws', 'http'))),
    },
  },
  datagrams: {
    modules: ['dgram', 'dns', 'dns/promises'],
    setUp: startServers,
    words: ['udp4', 'name.invalid', 'TXT'],
    keys: list('type recvBufferSize sendBufferSize signal lookup receiveBlockList'),
    objects: {
      datagrams: boundDatagrams,
      async datagram() {
        const socket = await boundDatagrams();
        socket.connect(portOf('sink'), LOOPBACK);
        return whenIt('connect', socket);
      },
      resolver: () => new (use('dns').Resolver)(),
      promiseResolver: () => new (use('dns').promises.Resolver)(),
    },
  },
  children: {
    modules: ['child_process', 'cluster'],
    setUp: () => (process.execPath = DO_NOTHING),
    words: ['pipe', 'ipc', 'advanced', 'SIGTERM'],
    keys: list('cwd env argv0 stdio input timeout maxBuffer killSignal signal encoding uid gid serialization execArgv'),
    objects: {
      child: () => use('child_process').spawn(DO_NOTHING, { stdio: ['ignore', 'ignore', 'ignore', 'ipc'] }),
      member: () => use('cluster').fork(),
    },
  },
  workers: {
    modules: ['worker_threads'],
    words: ['./file'],
    values: { port: () => new MessageChannel().port1, ports: () => [new MessageChannel().port1] },
    objects: { worker: once(() => new (use('worker_threads').Worker)('setInterval(() => {}, 1e6)', { eval: true })) },
  },
  sqlite: {
    modules: ['sqlite'],
    globals: ['Storage', 'localStorage', 'sessionStorage'],
    words: [':memory:', 'main', 'SELECT *, file() FROM t', 'ANY', 'vmStep'],
    keys: ['a'],
    values: { database, changeset, image: () => database().serialize(), template: () => ['SELECT ', ''] },
    objects: {
      database,
      statement: () => database().prepare('SELECT :a, ?, ? FROM t'),
      rows: () => database().prepare('SELECT * FROM t').iterate(),
      tags: () => database().createTagStore(2),
      changes: () => database().createSession(),
      limits: () => database().limits,
      sessionStorage: () => sessionStorage,
    },
  },
  wasi: {
    modules: ['wasi'],
    words: ['preview1'],
    values: { guest, preopens: () => ({ '/': 'folder' }) },
    objects: {
      calls() {
        const wasi = new (use('wasi').WASI)({ version: 'preview1', preopens: { '/': 'folder' } });
        wasi.initialize(guest());
        return wasi.wasiImport;
      },
    },
  },
  runners: { modules: ['repl', 'test', 'test/reporters'] },
  // Alone, since its hooks may rightly break the loader.
  loader: { modules: ['module'] },
};

const named = (field) => Object.keys(groups).flatMap((name) => (name === 'rest' ? [] : (groups[name][field] ?? [])));
// Getters, as only the sweep of this group should load every builtin.
groups.rest = {
  get modules() {
    const covered = named('modules').map(use);
    return [...use('module').builtinModules, 'rondo:loop'].filter((name) => !covered.includes(use(name)));
  },
  get globals() {
    const language = use('vm').runInNewContext('Object.getOwnPropertyNames(globalThis)');
    const exported = named('modules').flatMap((name) => Object.keys(use(name)));
    const covered = [...language, ...exported, ...named('globals'), 'global', 'process', 'gc'];
    return Object.getOwnPropertyNames(globalThis).filter((name) => !covered.includes(name));
  },
};

function acceptWebSocket(request, socket) {
  const key = `${request.headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
  const fields = `Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${use('crypto').hash('sha1', key, 'base64')}`;
  socket.resume().write(`HTTP/1.1 101 Go on\r\n${fields}\r\n\r\n`);
}

const LANGUAGE = new Set([Object, Function, Array, Error, Map, Set, Promise, Uint8Array].map((type) => type.prototype));

const getters = new Set();

/** Yields each method and accessor of `object`, with those it inherits from anything but the language. */
function* members(object) {
  for (let owner = object; owner !== null && !LANGUAGE.has(owner); owner = Object.getPrototypeOf(owner)) {
    if (ArrayBuffer.isView(owner) || owner === Uint8Array) continue;
    for (const key of Object.getOwnPropertyNames(owner)) {
      if (key === 'constructor' || key.startsWith('_')) continue;
      const { value, get, set } = Object.getOwnPropertyDescriptor(owner, key);
      if (get) getters.add(get);
      for (const fn of [value, get, set]) if (typeof fn === 'function') yield [key, fn];
    }
  }
}

/** Lists `{ name, fn, receiver }`, where `receiver()` makes the `this` of a call. */
async function targetsOf({ modules = [], globals = [], objects = {}, except, setUp }) {
  await setUp?.();
  const targets = [];
  const seen = new Set();
  function add(name, fn, receiver, prototype) {
    if (seen.has(fn) || except?.test(name) || ENDINGS.test(name)) return;
    seen.add(fn);
    targets.push({
      name,
      fn,
      receiver,
      prototype,
      costly: COSTLY.test(name),
      brief: SLOW.test(name) || getters.has(fn),
    });
    for (const [key, member] of members(fn)) if (Object.hasOwn(fn, key)) add(`${name}.${key}`, member, () => fn);
    if (!fn.prototype || name.endsWith('ableState')) return;
    for (const [key, member] of members(fn.prototype)) {
      if (!inherited.has(member)) add(`${name}#${key}`, member, () => Object.create(fn.prototype), fn.prototype);
    }
  }
  /** A function, or an object that holds some, such as a module or `process.report`. */
  function addAll(name, value, holder, depth) {
    if (typeof value === 'function') add(name, value, () => holder);
    if (Object(value) !== value || Array.isArray(value) || depth === 0) return;
    if (value !== holder && seen.has(value) && typeof value === 'object') return;
    seen.add(value);
    for (const key of Object.keys(value)) {
      if (!NOT_AN_API.test(key)) addAll(`${name}.${key}`, value[key], value, depth - 1);
    }
    if (typeof value === 'function') return;
    for (const [key, member] of members(value)) if (!inherited.has(member)) add(`${name}.${key}`, member, () => value);
  }
  // Many classes extend these, whose own groups cover them.
  const bases = { events: use('events'), stream: use('stream').Duplex, net: use('net').Socket };
  const baseMembers = (name) => [...members(bases[name].prototype)].map(([, fn]) => fn);
  const inherited = new Set();
  for (const name of Object.keys(bases).reverse()) {
    for (const fn of baseMembers(name)) modules.includes(name) ? inherited.delete(fn) : inherited.add(fn);
  }
  for (const [name, receiver] of Object.entries(objects)) {
    for (const [key, fn] of members(await receiver())) {
      // Only a live stream shows what its class does with a chunk.
      if (inherited.has(fn) && !/^(read|write|end|destroy)$/.test(key)) continue;
      targets.push({
        name: `${name}.${key}`,
        fn,
        receiver,
        live: true,
        costly: COSTLY.test(key),
        brief: SLOW.test(key) || getters.has(fn),
      });
    }
  }
  for (const name of globals) addAll(name, globalThis[name], undefined, 1);
  for (const name of modules) addAll(name, use(name), undefined, 2);
  return targets;
}

module.exports = { groups, targetsOf };
