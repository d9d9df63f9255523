const assert = require('node:assert/strict');
const { Database } = require('node:sqlite');
const { inspect } = require('node:util');
const { test, scratchDir, runRuntime } = require('../../../tests/harness.cjs');

test('items are strings, through methods and as properties', () => {
  const storage = sessionStorage;
  storage.setItem('\ud800', '\udc00');
  storage.setItem('getItem', 1);
  storage.empty = '';
  storage[5] = null;
  assert.deepEqual([storage.length, storage.key(1), storage.key(4), storage.getItem('getItem')], [4, '5', null, '1']);
  assert.deepEqual({ ...storage }, { '\ud800': '\udc00', 5: 'null', empty: '' });
  delete storage[5];
  storage.removeItem('\ud800');
  assert.deepEqual([inspect(storage), storage.getItem(5), 5 in storage], ["Storage { empty: '' }", null, false]);
  assert.throws(() => storage.setItem('a'), { code: 'ERR_MISSING_ARGS' });
  assert.throws(() => new Storage(), { code: 'ERR_ILLEGAL_CONSTRUCTOR' });
});

test('past 10 MB a value is refused, and the old one stays', () => {
  sessionStorage.clear();
  sessionStorage.a = 'x'.repeat(5 * 2 ** 20 - 3);
  sessionStorage.b = '1';
  assert.throws(() => sessionStorage.setItem('b', '12'), QuotaExceededError);
  assert.equal(sessionStorage.b, '1');
  delete sessionStorage.a;
  sessionStorage.b = '12';
});

test("localStorage lasts, in Node's format", () => {
  const file = `${scratchDir()}/é.db`;
  const run = (code, ...flags) => runRuntime([...flags, '-p', code]);
  run('localStorage.a = "long"; localStorage.a = "é€"', `--localstorage-file=${file}`);
  assert.equal(run('localStorage.a', '--localstorage-file', file).stdout, 'é€\n');
  const db = new Database(file, { returnArrays: true });
  assert.deepEqual(db.prepare('SELECT hex(key), hex(value) FROM nodejs_webstorage').all(), [['6100', 'E900AC20']]);
  assert.deepEqual(db.prepare('SELECT * FROM nodejs_webstorage_state').all(), [[10485760, 6, 1, 1]]);
  const without = run('typeof localStorage');
  assert.deepEqual([without.stdout, without.stderr], ['undefined\n', '']);
  assert.equal(run('"localStorage" in globalThis || typeof Storage', '--no-webstorage').stdout, 'undefined\n');
});

test("items do not reach the subscribers of the program's queries", () => {
  const seen = [];
  require('node:diagnostics_channel').subscribe('sqlite.db.query', ({ sql }) => seen.push(sql));
  sessionStorage.token = 'secret';
  new Database(':memory:').exec('SELECT 1');
  assert.deepEqual(seen, ['SELECT 1']);
});

test('a file that cannot be opened is an invalid state', () => {
  const { stderr } = runRuntime([`--localstorage-file=${scratchDir()}/none/a.db`, '-e', 'localStorage.a']);
  assert.match(stderr, /ERR_INVALID_STATE/);
});
