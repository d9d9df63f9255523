// Makes it safe to sweep the functions that reach outside the process. A guard turns a call's hostile arguments into
// ones whose destination is fixed: a server or a child that the sweep itself started, or a program that does nothing.
// It never leaves that to the function's own checks, which are what is being tested.
const assert = require('node:assert');
const { spawn } = require('node:child_process');
const { once } = require('node:events');

const LOOPBACK = '127.0.0.1';
const DO_NOTHING = '/bin/true';

/** A function whose name matches this is not called unless a guard matches it too. */
const OUTWARD = new RegExp(
  `\\b(${[
    'kill|exec\\w*|spawn\\w*|fork|debugProcess|[gs]etPriority|run|open|start|REPLServer',
    'connect|connectSync|createConnection|createSocket|addRequest|request|ClientRequest|get|fetch|Agent|\\w*Proxy\\w+',
    'WebSocket|EventSource|listen|bind|bindSync|BoundSocket|send|sendto|lookup\\w*|resolve\\w*|reverse',
  ].join('|')})$`,
);

const ports = {};

function answerWithNoSuchName(query, from) {
  query.writeUInt16BE(0x8183, 2);
  this.send(query, from.port, from.address);
}

async function startServers() {
  const ignore = () => {};
  const reply = (request, response) => request.on('error', ignore).resume() && response.end('hello');
  const { key, cert } = require('../certificates.cjs').certify('server', { hosts: [LOOPBACK] });
  const servers = {
    http: require('node:http').createServer(reply),
    https: require('node:https').createServer({ key, cert }, reply),
    http2: require('node:http2').createServer(reply),
    dns: require('node:dgram').createSocket('udp4', answerWithNoSuchName),
    sink: require('node:dgram').createSocket('udp4'),
  };
  for (const [name, server] of Object.entries(servers)) {
    await once(server.listen?.(0, LOOPBACK) ?? server.bind(0, LOOPBACK), 'listening');
    ports[name] = server.address().port;
  }
  return servers;
}

/** Options that have the `fixed` values, and whatever else `bag` has. */
function pinned(bag, fixed) {
  const free = Object(bag);
  const get = (_, key) => (Object.hasOwn(fixed, key) ? fixed[key] : free[key]);
  return new Proxy(
    {},
    {
      get,
      has: (_, key) => key in fixed || key in free,
      ownKeys: () => [...new Set([...Object.keys(fixed), ...Object.keys(free)])],
      getOwnPropertyDescriptor: (_, key) =>
        Object.hasOwn(fixed, key) || Object.hasOwn(free, key)
          ? { get: () => get(_, key), enumerable: true, configurable: true }
          : undefined,
    },
  );
}

/** For an argument that follows the destination: only an object could override it. */
const pinnedIfObject = (value, fixed) => (typeof value === 'object' && value !== null ? pinned(value, fixed) : value);

/** The value itself if it cannot be turned into a name or a number, and so can lead nowhere. */
function unlessNameless(value, fixed) {
  try {
    `${value}`;
    return fixed;
  } catch {
    return value;
  }
}

const portOf = (server) => ports[server] ?? assert.fail(`this group has no ${server} server`);
const at = (server) => ({
  host: LOOPBACK,
  hostname: LOOPBACK,
  port: portOf(server),
  lookup: (_name, _options, done) => done(new Error('no name is looked up')),
  localPort: undefined,
  proxyEnv: undefined,
});
const urlOf = (scheme, server = scheme) => `${scheme}://${LOOPBACK}:${portOf(server)}/`;
const anyPort = { host: LOOPBACK, address: LOOPBACK, port: 0 };
const noShell = { shell: undefined };
/** It has ended or soon will, but its id stays ours until the loop turns. */
const ownChild = () => spawn(DO_NOTHING, { stdio: 'ignore' }).pid;

// A later string or number could be taken for the host or the port.
const connectTo =
  (server) =>
  ([options, ...rest]) => [
    pinned(options, at(server)),
    ...rest.filter((value) => Object(value) === value).map((value) => pinnedIfObject(value, at(server))),
  ];
const requestOf =
  (scheme, server = scheme) =>
  (args) => [urlOf(scheme, server), ...args.map((value) => pinnedIfObject(value, at(server)))];

function sendDatagram([message, offset, length, callback], socket) {
  socket.address(); // throws unless it is bound, since sending would bind it to every interface
  if (offset === undefined && length === undefined) return socket.remoteAddress() && [message];
  return [message, offset, length, portOf('sink'), LOOPBACK, callback];
}

function askOwnDnsServer(args, resolver) {
  const servers = [`${LOOPBACK}:${portOf('dns')}`];
  resolver.setServers(servers);
  assert.deepStrictEqual(resolver.getServers(), servers);
  return args;
}

function withOwnStreams([options]) {
  const { PassThrough } = require('node:stream');
  return [pinned(options, { input: new PassThrough(), output: new PassThrough().resume(), socket: undefined })];
}

const asGiven = (args) => args;

/** By the name of the target; the first match counts. Each takes the arguments and the receiver. */
const guards = [
  [/^(net|socket|tlsSocket|_?tls\w*)\b.*\b(connect|createConnection)$/, connectTo('https')],
  [/[aA]gent\W+createConnection$/, connectTo('http')],
  [/[aA]gent\W+(addRequest|createSocket)$/, ([request, options, last]) => [request, pinned(options, at('http')), last]],
  [/\.Agent$/, ([options]) => [pinnedIfObject(options, at('http'))]],
  [/^(_?http|_http_client)\.(get|request|ClientRequest)$/, requestOf('http')],
  [/^https\.(get|request)$/, requestOf('https')],
  [/^http2\.connect$/, requestOf('http', 'http2')],
  [/^fetch$/, requestOf('http')],
  [/WebSocket$/, (args) => [urlOf('ws', 'http'), ...args]],
  [/\blisten$|BoundSocket$|^(dgram|datagrams?)\b.*\bbind\w*$/, ([options, last]) => [pinned(options, anyPort), last]],
  [/^(dgram|datagrams?)\b.*\bsend(to)?$/, sendDatagram],
  [/^(dgram|datagrams?)\b.*\bconnect\w*$/, ([last], socket) => socket.address() && [portOf('sink'), LOOPBACK, last]],
  [/^(dns|\w*[rR]esolver)\b.*\b(resolve\w*|reverse)$/, askOwnDnsServer],
  [/^dns\b.*\blookup(Service)?$/, ([name, ...rest]) => [unlessNameless(name, LOOPBACK), ...rest]],
  [/^inspector\b.*\bopen$/, () => [0, LOOPBACK]],
  // It would send later requests elsewhere.
  [
    /setGlobalProxyFromEnv$/,
    ([env]) => [
      pinnedIfObject(
        env,
        Object.fromEntries(['http_proxy', 'https_proxy', 'HTTP_PROXY', 'HTTPS_PROXY'].map((name) => [name, undefined])),
      ),
    ],
  ],

  [/^child_process\.exec(Sync)?$/, (args) => [DO_NOTHING, ...args.map((value) => pinnedIfObject(value, noShell))]],
  [
    /^child_process\.(spawn|execFile)(Sync)?$/,
    ([list, ...rest]) => [
      DO_NOTHING,
      Array.isArray(list) ? list : [list],
      ...rest.map((value) => pinnedIfObject(value, noShell)),
    ],
  ],
  [
    /^child_process\.fork$/,
    ([path, options, list]) => [
      path,
      Array.isArray(list) ? list : [],
      pinned(options, { ...noShell, execPath: DO_NOTHING }),
    ],
  ],
  [/\bspawn$/, ([options]) => [pinned(options, { ...noShell, file: DO_NOTHING })]],
  [/^process\.execve$/, ([path, ...rest]) => [unlessNameless(path, './missing'), ...rest]],
  [/^process\.kill$|^os\.getPriority$/, ([signal]) => [ownChild(), signal]],
  [/^os\.setPriority$/, ([priority]) => [ownChild(), priority === -1 ? 1 : priority]],
  [/^repl\.(start|REPLServer)$/, withOwnStreams],
  [/^test\b.*\brun$/, ([options]) => [pinned(options, { files: ['file'], forceExit: false, isolation: 'process' })]],
  // No signal has this number.
  [/\bproc_raise$/, ([, ...rest]) => [4096, ...rest]],
  // A handler that throws would rightly end the process.
  [/(set|add)UncaughtExceptionCaptureCallback$/, ([handler]) => [typeof handler === 'function' ? () => {} : handler]],

  // These only sound alike, or act on nothing but their receiver. A cluster forks the scratch folder's `file`.
  [
    /^(buffer|path|url|URLPattern|params|fs|reader|writer|util|stream|zlib|async_hooks|storage|resource|domain)\b/,
    asGiven,
  ],
  [
    /^(cluster|child|member|child_process\.ChildProcess|port|channel|headers|form|clientSession|_http_common)\b/,
    asGiven,
  ],
  [/(Params|Headers|FormData)#get$|WebSocket#send$|MessagePort#start$|locks\.request$|^dgram\.createSocket$/, asGiven],
  [/^diagnostics_channel\.BoundedChannel#run$/, asGiven],
  [/^inspector\b.*\bSession#(connect|connectToMainThread|post)$/, asGiven],
  [/^(sqlite|database|statement|tags|wasi|v8\.GCProfiler)\b/, asGiven],
];

/** Undefined for a function that may reach outside and has no guard. */
function guardFor(name) {
  return guards.find(([pattern]) => pattern.test(name))?.[1] ?? (OUTWARD.test(name) ? undefined : asGiven);
}

module.exports = { DO_NOTHING, LOOPBACK, guardFor, portOf, startServers, urlOf };
