const assert = require('node:assert/strict');
const fs = require('node:fs');
const { Database, DatabaseSync, StatementSync, constants } = require('node:sqlite');
const { pathToFileURL } = require('node:url');
const { test, scratchDir, runScript, seededRandom } = require('../../../tests/harness.cjs');

const row = (fields) => ({ __proto__: null, ...fields });
const state = (message) => ({ code: 'ERR_INVALID_STATE', message });
const only = (db, sql, ...values) => db.prepare(sql, { returnArrays: true }).get(...values)[0];

function sample(options = {}) {
  const db = new Database(':memory:', options);
  db.exec("CREATE TABLE t(a INTEGER PRIMARY KEY, b); INSERT INTO t VALUES (1, 'x'), (2, 'y'), (3, 'z')");
  return db;
}

test('a statement runs, gets, lists and iterates', () => {
  const db = sample();
  assert.deepEqual(db.prepare('INSERT INTO t(b) VALUES (?), (?)').run('p', 'q'), { changes: 2, lastInsertRowid: 5 });
  const select = db.prepare('SELECT * FROM t WHERE a > ?');
  assert.ok(db instanceof DatabaseSync && select instanceof StatementSync);
  assert.deepEqual(select.get(1), row({ a: 2, b: 'y' }));
  assert.equal(select.get(9), undefined);
  assert.deepEqual(select.all(3), [row({ a: 4, b: 'p' }), row({ a: 5, b: 'q' })]);
  assert.deepEqual(select.iterate(3).toArray(), select.all(3));
  assert.equal(select.expandedSQL, 'SELECT * FROM t WHERE a > 3.0');
  assert.deepEqual(select.columns()[0], row({ column: 'a', database: 'main', name: 'a', table: 't', type: 'INTEGER' }));
  assert.equal(select.stat('run'), 5);
  select.setReturnArrays(true);
  select.setReadBigInts(true);
  assert.deepEqual(select.all(4), [[5n, 'q']]);
  assert.deepEqual(select.all(), [], 'an earlier value is not kept');
  select.close();
  assert.throws(() => select.get(), state('statement has been finalized'));
});

test('values come back as they went in, in results of any size', () => {
  const random = seededRandom(1);
  const upTo = (most) => Math.floor(random() ** 3 * most);
  const makers = [
    () => null,
    () => random() * 1e9,
    () => BigInt(upTo(1e15)) * -9000n,
    () => "a'; --\0".repeat(upTo(200)),
    () => 'é€😀'.repeat(upTo(400)),
    () => new Uint8Array(upTo(300)).fill(7),
  ];
  for (const [width, height] of [
    [1, 1200],
    [3, 400],
    [70, 140],
    [150, 20],
  ]) {
    const db = new Database(':memory:', { readBigInts: true });
    const names = Array.from({ length: width }, (_, i) => ['__proto__', '0', 'é"]; throw 1'][i] ?? `c${i}`);
    db.exec(`CREATE TABLE t(${names.map((name) => `'${name}'`)})`);
    const rows = Array.from({ length: height }, () => names.map(() => makers[Math.floor(random() * 6)]()));
    const insert = db.prepare(`INSERT INTO t VALUES (${names.map(() => '?')})`);
    for (const values of rows) insert.run(...values);
    const objects = rows.map((values) => row(Object.fromEntries(names.map((name, i) => [name, values[i]]))));
    const select = db.prepare('SELECT * FROM t');
    assert.deepEqual(select.all(), objects);
    assert.deepEqual([...select.iterate()], objects);
    select.setReturnArrays(true);
    assert.deepEqual(select.all(), rows);
  }
});

test('rows follow a change of schema, and do not share anything', () => {
  const db = sample();
  const select = db.prepare('SELECT * FROM t');
  for (let i = 0; i < 200; i++) select.get().extra = i;
  assert.deepEqual(select.get(), row({ a: 1, b: 'x' }));
  db.exec('ALTER TABLE t RENAME b TO c; ALTER TABLE t ADD d');
  select.resetStats();
  assert.deepEqual(select.get(), row({ a: 1, c: 'x', d: null }));
});

test('parameters are bound by name and by position', () => {
  const db = sample({ returnArrays: true });
  const select = db.prepare('SELECT :a, ?, $b, ?4');
  assert.deepEqual(select.get({ a: 1, $b: true }, 'two', undefined), [1, 'two', 1, null]);
  assert.deepEqual(select.get(new Uint8Array(0), new ArrayBuffer(1)), [
    null,
    new Uint8Array(0),
    null,
    new Uint8Array(1),
  ]);
  assert.throws(() => select.get(1, 2, 3), { code: 'ERR_SQLITE_ERROR', errcode: 25 });
  assert.throws(() => select.get({ c: 1 }), state("Unknown named parameter 'c'"));
  assert.throws(() => select.get({ b: {} }), { code: 'ERR_INVALID_ARG_TYPE', message: /parameter 3\.$/ });
  assert.throws(() => select.get(2n ** 63n), { code: 'ERR_INVALID_ARG_VALUE' });
  select.setAllowBareNamedParameters(false);
  select.setAllowUnknownNamedParameters(true);
  assert.deepEqual(select.get({ a: 1 }), [null, null, null, null]);
  assert.throws(() => db.prepare('SELECT $k, @k').get({ k: 1 }), state(/conflicting names/));
});

test("errors carry SQLite's codes, and a commit that fails is never silent", () => {
  const db = sample();
  const duplicate = { code: 'ERR_SQLITE_ERROR', errcode: 1555, errstr: 'constraint failed', message: /UNIQUE.*t\.a/ };
  assert.throws(() => db.exec('INSERT INTO t VALUES (1, 1)'), duplicate);
  assert.throws(() => only(db, 'SELECT 9007199254740992'), { name: 'RangeError', code: 'ERR_OUT_OF_RANGE' });
  assert.throws(() => db.prepare('-- nothing'), { code: 'ERR_INVALID_ARG_VALUE' });
  db.exec('CREATE TABLE child(a REFERENCES t DEFERRABLE INITIALLY DEFERRED)');
  const orphan = db.prepare('INSERT INTO child VALUES (9) RETURNING a');
  for (const use of [
    () => orphan.run(),
    () => orphan.get(),
    () => orphan.all(),
    () => orphan.iterate().some(Boolean),
  ]) {
    assert.throws(use, { errcode: 787 });
  }
});

test('an iterator ends when its statement is used again', () => {
  const select = sample().prepare('SELECT a FROM t');
  const [first, second] = [select.iterate(), select.iterate()];
  assert.deepEqual(second.next(), row({ done: false, value: row({ a: 1 }) }));
  assert.throws(() => first.next(), state('iterator was invalidated'));
  assert.deepEqual(first.return(), row({ done: true, value: null }));
  assert.equal(second.next().value.a, 2);
});

test('options and limits apply, and a database opens again', () => {
  const file = `${scratchDir()}/a é.db`;
  assert.throws(() => new Database(file, { readOnly: true }), { errcode: 14 });
  const db = new Database(pathToFileURL(file), { open: false, limits: { length: 1000 } });
  assert.throws(() => db.exec(''), state('database is not open'));
  db.open();
  assert.equal(db.location(), file);
  assert.throws(() => only(db, 'SELECT ?', 'a'.repeat(1001)), { errcode: 18 });
  assert.throws(() => only(db, 'SELECT "text"'), /no such column/);
  assert.throws(() => db.loadExtension('none'), state('extension loading is not allowed'));
  db.limits.exprDepth = Infinity;
  assert.deepEqual([db.limits.exprDepth, db.limits.variableNumber], [1000, 32766]);
  db.exec('CREATE TABLE t(a); BEGIN; INSERT INTO t VALUES (1)');
  assert.equal(db.isTransaction, true);
  const count = db.prepare('SELECT count(*) FROM t');
  db.close();
  db.open();
  assert.throws(() => count.get(), state('statement has been finalized'));
  assert.equal(only(db, 'SELECT count(*) FROM t'), 0);
  const reader = new Database(Buffer.from(file), { readOnly: true, allowExtension: true });
  assert.throws(() => reader.exec('DROP TABLE t'), { errcode: 8 });
  assert.throws(() => reader.loadExtension(file), { code: 'ERR_LOAD_SQLITE_EXTENSION' });
});

test("SQL means what it does in Node's build of SQLite", () => {
  const db = sample({ returnArrays: true });
  const text = db.prepare("SELECT 'é' LIKE 'É', 'a' LIKE 'A', upper('aé'), lower('AÉ'), lower(NULL), upper(1)");
  assert.deepEqual(text.get(), [0, 1, 'Aé', 'aÉ', null, '1']);
  assert.throws(() => only(db, "SELECT 'a' REGEXP 'a'"), /no such function/i);
  db.function('regexp', (pattern, value) => Number(new RegExp(pattern).test(value)));
  assert.equal(only(db, "SELECT 'abc' REGEXP '(?<=a)b'"), 1);
  db.exec('CREATE TABLE w(x TEXT COLLATE NOCASE); CREATE INDEX i ON w(x); CREATE INDEX j ON t(lower(b)); ANALYZE');
  assert.match(db.prepare("EXPLAIN QUERY PLAN SELECT * FROM w WHERE x LIKE 'a%'").get()[3], /^SEARCH/);
  assert.equal(only(db, "SELECT count(*) FROM sqlite_schema WHERE name = 'sqlite_stat4'"), 0);
  assert.throws(() => only(db, "SELECT fts3_tokenizer('a', x'0000000000000000')"), /disabled/);
  assert.equal(only(db, 'SELECT sqlite_version()'), process.versions.sqlite);
});

test('a database is serialized and restored', () => {
  const copy = new Database(':memory:');
  const stale = copy.prepare('SELECT 1');
  const sql = copy.createTagStore();
  sql.get`SELECT 1`;
  copy.deserialize(sample().serialize());
  copy.exec('INSERT INTO t(b) VALUES (zeroblob(50000))');
  assert.equal(only(copy, 'SELECT count(*) FROM t'), 4);
  assert.throws(() => stale.get(), state('statement has been finalized'));
  assert.deepEqual(sql.get`SELECT 1`, row({ 1: 1 }));
});

test('a tag store binds its values, and keeps the statements used last', () => {
  const db = sample();
  const sql = db.createTagStore(2);
  const hostile = "'); DROP TABLE t; --";
  assert.equal(sql.run`INSERT INTO t(b) VALUES (${hostile})`.lastInsertRowid, 4);
  assert.deepEqual(sql.all`SELECT b FROM t WHERE a = ${4}`, [row({ b: hostile })]);
  assert.equal([...sql.iterate`SELECT * FROM t`].length, 4);
  assert.throws(() => sql.get`SELECT '${1}'`, { code: 'ERR_INVALID_ARG_VALUE' });
  assert.throws(() => sql.get`SELECT ${{ a: 1 }}`, { code: 'ERR_INVALID_ARG_TYPE' });
  assert.deepEqual([sql.size, sql.capacity, sql.db], [2, 2, db]);
  let compiled = 0;
  db.setAuthorizer((action) => (compiled += action === constants.SQLITE_SELECT) * 0);
  for (const n of [1, 2, 1, 3, 1, 2]) sql.get([`SELECT ${n}`]);
  assert.equal(compiled, 4);
});

test('a file that the program leaves open is whole without its log', () => {
  const cwd = scratchDir();
  const program = () => {
    globalThis.db = new (require('node:sqlite').Database)('a.db');
    db.exec('PRAGMA journal_mode = WAL; CREATE TABLE t(a)');
    process.on('exit', () => db.exec('INSERT INTO t VALUES (7)'));
  };
  assert.equal(runScript(program, { cwd }).stderr, '');
  assert.deepEqual(fs.readdirSync(cwd), ['a.db']);
  assert.equal(only(new Database(`${cwd}/a.db`), 'SELECT a FROM t'), 7);
});
