// pino: records cross to a worker thread (SharedArrayBuffer + Atomics) and land in two files.
const pino = require('pino'),
  fs = require('fs'),
  os = require('os'),
  path = require('path');
const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'logs-'));
const target = (level, name) => ({
  target: 'pino/file',
  level,
  options: { destination: path.join(dir, 'nested', name), mkdir: true },
});
const transport = pino.transport({ targets: [target('debug', 'all.log'), target('warn', 'alerts.log')] });
const log = pino({ level: 'debug', base: { app: 'till' }, timestamp: false, redact: ['card.number'] }, transport);
log.trace('below the level');
log.info({ card: { number: '0000', brand: 'test' } }, 'paid %d € at %s', 12, 'till 3');
for (let i = 0; i < 5000; i++) log.child({ lane: i % 4 }).debug({ i }, 'scan');
log.warn({ big: 2n ** 70n }, 'drawer open');
log.error(new Error('printer jam', { cause: new Error('no paper') }));
// The write happens in the worker; the files are read once the process is about to exit.
transport.on('ready', () => transport.end());
process.on('exit', (code) => {
  const read = (name) =>
    fs
      .readFileSync(path.join(dir, 'nested', name), 'utf8')
      .trimEnd()
      .split('\n');
  const all = read('all.log'),
    alerts = read('alerts.log');
  const scans = all.map((line) => JSON.parse(line)).filter((r) => r.msg === 'scan');
  console.log(
    'exit',
    code,
    'all',
    all.length,
    'alerts',
    alerts.length,
    'in order',
    scans.every((r, i) => r.i === i),
  );
  console.log([all[0], all[5000], alerts[0]].join('\n'));
  const { err } = JSON.parse(alerts[1]);
  console.log(err.type, '|', err.message, '|', err.stack.includes('pino-transport.cjs:18'));
  fs.rmSync(dir, { recursive: true });
  const direct = pino({ base: null, timestamp: false }, pino.destination({ fd: 1, sync: true }));
  direct.info({ done: true }, 'straight to fd 1');
});
