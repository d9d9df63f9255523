// The program's code, called by SQLite; and what that code, the collector or a terminated worker does meanwhile.
const assert = require('node:assert/strict');
const channels = require('node:diagnostics_channel');
const { once } = require('node:events');
const { Database, backup, constants } = require('node:sqlite');
const { Worker } = require('node:worker_threads');
const { test, scratchDir, runScript } = require('../../../tests/harness.cjs');

const column = (db, sql) => db.prepare(sql, { returnArrays: true }).all().flat();
const fault = new Error('from the program');
const isFault = (error) => error === fault;

function fail() {
  throw fault;
}

function sample(path = ':memory:') {
  const db = new Database(path);
  db.exec("CREATE TABLE t(a INTEGER PRIMARY KEY, b); INSERT INTO t VALUES (1, 'x'), (2, 'y'), (3, 'z')");
  return db;
}

test('a function gets and gives values, and one that throws undoes its statement', () => {
  const db = sample();
  db.function('twice', { useBigIntArguments: true, deterministic: true }, (n) => n * 2n);
  db.function('joined', { varargs: true, directOnly: true }, (...values) => values.join(''));
  assert.deepEqual(column(db, 'SELECT twice(a), joined(a, b, 1, 2, 3, 4, 5, 6, 7) FROM t LIMIT 1'), [2, '1x1234567']);
  assert.throws(() => db.exec('CREATE VIEW v AS SELECT joined(); SELECT * FROM v'), /unsafe use/);
  db.function('picky', (n) => (n < 3 ? 'changed' : fail()));
  assert.throws(() => db.exec('UPDATE t SET b = picky(a)'), isFault);
  assert.deepEqual(column(db, 'SELECT b FROM t'), ['x', 'y', 'z']);
  db.function('later', async () => 1);
  assert.throws(() => column(db, 'SELECT later()'), /Asynchronous/);
  db.function('deep', () => column(db, 'SELECT deep()'));
  assert.throws(() => column(db, 'SELECT deep()'), RangeError);
});

test('aggregates and window functions keep a state for each group', () => {
  const db = sample();
  db.aggregate('list', { start: () => [], step: (all, b) => [...all, b], result: (all) => all.join('') });
  db.aggregate('moving', { start: 0, step: (sum, a) => sum + a, inverse: (sum, a) => sum - a });
  assert.deepEqual(column(db, 'SELECT list(b) FROM t GROUP BY a % 2'), ['y', 'xz']);
  assert.deepEqual(column(db, 'SELECT list(b) FROM t WHERE 0'), ['']);
  assert.deepEqual(column(db, 'SELECT moving(a) OVER (ROWS 1 PRECEDING) FROM t'), [1, 3, 5]);
  for (const part of ['start', 'step', 'result']) {
    db.aggregate('broken', { start: 0, step: () => 0, [part]: fail });
    assert.throws(() => column(db, 'SELECT broken() FROM t'), isFault);
  }
});

test('a virtual table takes parameters, and closes its iterator', () => {
  const db = sample();
  let open = 0;
  db.createModule('upto', {
    columns: [
      { name: 'last', type: 'INTEGER', hidden: true },
      { name: 'a "n"', type: 'INTEGER' },
    ],
    *rows(last) {
      try {
        open++;
        for (let n = 1n; n <= (last ?? fail()); n++) yield [n];
      } finally {
        open--;
      }
    },
  });
  assert.deepEqual(column(db, 'SELECT upto.* FROM upto(t.a), t LIMIT 5'), [1, 1, 2, 1, 2]);
  assert.deepEqual(column(db, 'SELECT last, typeof(last) FROM upto WHERE last = 1'), [1, 'integer']);
  assert.throws(() => column(db, 'SELECT * FROM upto'), isFault);
  db.function('fail', fail);
  assert.throws(() => column(db, 'SELECT fail() FROM upto(3)'), isFault);
  assert.equal(open, 0);
});

test('an authorizer allows, hides and denies', () => {
  const db = sample();
  db.setAuthorizer((action, _table, name) => {
    if (action === constants.SQLITE_DELETE) return constants.SQLITE_DENY;
    return name === 'b' ? constants.SQLITE_IGNORE : constants.SQLITE_OK;
  });
  assert.deepEqual(column(db, 'SELECT * FROM t LIMIT 1'), [1, null]);
  assert.throws(() => db.exec('DELETE FROM t'), { errcode: 23 });
  db.setAuthorizer(() => true);
  assert.throws(() => db.exec('DELETE FROM t'), TypeError);
  db.setAuthorizer(() => db.exec('DROP TABLE t'));
  assert.throws(() => db.exec('DELETE FROM t'), /from an authorizer/);
  db.setAuthorizer(null);
  assert.deepEqual(column(db, 'SELECT count(*) FROM t'), [3]);
});

test('a callback cannot take away what is running', () => {
  const db = sample();
  const [image, session] = [db.serialize(), db.createSession()];
  let attack;
  db.function('attack', () => attack());
  const select = db.prepare('SELECT attack() FROM t');
  for (attack of [
    () => db.close(),
    () => db.deserialize(image),
    () => session.close(),
    () => select.close(),
    () => select.get(),
  ]) {
    assert.throws(() => select.all(), { code: 'ERR_INVALID_STATE' });
  }
  const closing = {
    get a() {
      return db.close();
    },
  };
  assert.throws(() => db.prepare('SELECT :a').get(closing), /finalized/);
});

test('a changeset carries changes over, through its filter and conflicts', () => {
  const [source, target] = [sample(), sample()];
  const session = source.createSession({ table: 't' });
  source.exec("UPDATE t SET b = 'new' WHERE a = 1; INSERT INTO t VALUES (4, 'ours')");
  target.exec("INSERT INTO t VALUES (4, 'theirs')");
  const changeset = session.changeset();
  assert.ok(session.patchset().length < changeset.length);
  assert.equal(target.applyChangeset(changeset), false);
  assert.throws(() => target.applyChangeset(changeset, { onConflict: fail }), isFault);
  assert.equal(target.applyChangeset(changeset, { filter: (table) => table !== 't' }), true);
  assert.deepEqual(column(target, 'SELECT b FROM t'), ['x', 'y', 'z', 'theirs']);
  const onConflict = () => constants.SQLITE_CHANGESET_REPLACE;
  assert.equal(target.applyChangeset(changeset, { filter: () => changeset.buffer.transfer(0), onConflict }), true);
  assert.deepEqual(column(target, 'SELECT b FROM t'), ['new', 'y', 'z', 'ours']);
  source.close();
  source.open();
  assert.throws(() => session.changeset(), /session is not open/);
});

test('queries are published while someone listens', () => {
  const db = sample();
  const seen = [];
  const listener = ({ sql, database, duration }) => seen.push([sql, database === db, duration >= 0]);
  const select = db.prepare('SELECT ?');
  channels.subscribe('sqlite.db.query', listener);
  select.get('a');
  channels.unsubscribe('sqlite.db.query', listener);
  select.get('b');
  assert.deepEqual(seen, [["SELECT 'a'", true, true]]);
});

test('a backup is whole although its source is written, and then closed in a transaction', async () => {
  const dir = scratchDir({ junk: 'x'.repeat(5000) });
  const db = sample(`${dir}/source.db`);
  await assert.rejects(backup(db, `${dir}/junk`), { errcode: 26 });
  await assert.rejects(backup(db, `${dir}/none/copy.db`), { errcode: 14 });
  await assert.rejects(backup(db, `${dir}/copy.db`, { rate: 1, progress: fail }), isFault);
  db.exec('PRAGMA synchronous = OFF; INSERT INTO t VALUES (4, zeroblob(400000))');
  const remaining = [];
  const done = backup(db, `${dir}/copy.db`, { rate: 2, progress: (step) => remaining.push(step.remainingPages) });
  let writes = 0;
  for (; remaining.length < 5 && writes < 20; await new Promise(setImmediate))
    db.exec(`UPDATE t SET b = ${++writes} WHERE a = 1`);
  db.exec('BEGIN; DELETE FROM t');
  db.close();
  assert.ok((await done) > remaining[0]);
  const copy = new Database(`${dir}/copy.db`);
  assert.deepEqual(column(copy, 'PRAGMA integrity_check'), ['ok']);
  assert.deepEqual(column(copy, 'SELECT b FROM t WHERE a < 3'), [writes, 'y']);
});

test('the collector frees what is unreachable at any moment, and nothing else', () => {
  async function program() {
    const { Database } = require('node:sqlite');
    function abandon(db) {
      db.prepare('SELECT pair() OVER () FROM (VALUES (1), (2))').iterate().next();
      db.createSession();
    }
    function open() {
      const db = new Database(':memory:');
      db.aggregate('pair', { start: 0, step: () => 1, inverse: () => 0, result: () => Number(db.isOpen) });
      db.function('collect', () => [abandon(db), gc(), 7][2]);
      return [db.prepare('SELECT collect() AS n FROM (VALUES (1), (2))'), new WeakRef(db)];
    }
    let [select, weak] = open();
    await new Promise(setImmediate);
    gc();
    console.log(select.all()[1].n);
    select = undefined;
    await new Promise(setImmediate);
    gc();
    console.log(weak.deref());
  }
  const { stdout, stderr } = runScript(program, { flags: ['--expose-gc'] });
  assert.deepEqual([stdout, stderr], ['7\nundefined\n', '']);
});

test('a worker that is stopped in a callback leaves its file unlocked and unchanged', async () => {
  const file = `${scratchDir()}/shared.db`;
  const db = sample(file);
  function work({ workerData, parentPort }, { Database, backup }) {
    const db = new Database(workerData.file);
    const spin = () => {
      for (parentPort.postMessage('in'); ; );
    };
    db.function('plain', spin);
    db.aggregate('total', { start: 0, step: () => 0, result: spin });
    db.createModule('rows', { columns: [{ name: 'a', type: 'ANY' }], rows: () => ({ next: spin, return: spin }) });
    backup(db, `${workerData.file}.copy`);
    db.prepare(`UPDATE t SET b = iif(a < 3, 0, (${workerData.sql}))`).run();
  }
  for (const sql of ['SELECT plain()', 'SELECT total()', 'SELECT a FROM rows']) {
    const source = `(${work})(require('node:worker_threads'), require('node:sqlite'))`;
    const worker = new Worker(source, { eval: true, workerData: { file, sql } });
    await once(worker, 'message');
    await worker.terminate();
    db.exec('BEGIN EXCLUSIVE; COMMIT');
    assert.deepEqual(column(db, 'SELECT b FROM t'), ['x', 'y', 'z']);
  }
});

test('a write stops if its callback changes the schema, but not for other SQL', () => {
  const db = sample();
  db.exec('CREATE TABLE s(a ANY UNIQUE) STRICT; INSERT INTO s VALUES (1)');
  db.createSession();
  db.setAuthorizer((_action, table) => (table === 'sqlite_master' && sql === '' ? fail() : constants.SQLITE_OK));
  let sql;
  db.function('run', (value) => {
    try {
      db.exec(sql);
    } catch {}
    return value;
  });
  for (sql of [
    'ALTER TABLE t RENAME TO u',
    'ROLLBACK',
    'ROLLBACK TO before',
    'INSERT OR ROLLBACK INTO s VALUES (1)',
    'PRAGMA writable_schema = RESET',
  ]) {
    for (const write of ['UPDATE t SET b = run(0)', 'INSERT INTO s VALUES (run(2))']) {
      db.exec('SAVEPOINT before; CREATE TABLE fresh(a)');
      assert.throws(() => db.exec(write), /schema was changed/, sql);
      if (db.isTransaction) db.exec('ROLLBACK');
    }
  }
  sql = '';
  db.exec('UPDATE t SET b = run(b)');
  sql = 'INSERT INTO s VALUES (NULL)';
  db.exec('UPDATE t SET b = run(b || b)');
  sql = 'CREATE TABLE made(a)';
  db.exec('BEGIN IMMEDIATE; SELECT run(1) FROM t; COMMIT');
  assert.deepEqual(column(db, 'SELECT b FROM t UNION ALL SELECT count(*) FROM s, (SELECT count(*) FROM made)'), [
    'xx',
    'yy',
    'zz',
    4,
  ]);
});

test('a query of a checked column stops if the schema changes under it, and other queries go on', () => {
  const readers = {
    callback(db, query, meanwhile) {
      db.function('meanwhile', meanwhile);
      return column(db, `SELECT count(*) FROM (${query}) WHERE meanwhile() IS NULL AND n > 0`)[0];
    },
    iterator(db, query, meanwhile) {
      return db.prepare(query).iterate().map(meanwhile).toArray().length;
    },
  };
  const count = (read, query, sql) => {
    const db = sample();
    db.exec('CREATE TABLE s(a INT, g INT AS (a + 1)) STRICT; INSERT INTO s VALUES (1), (2), (3)');
    const pending = [sql];
    return read(db, query, () => db.exec(pending.pop() ?? 'SELECT 1'));
  };
  for (const read of Object.values(readers)) {
    for (const change of ['ALTER TABLE t RENAME TO u', 'ALTER TABLE s DROP g', 'PRAGMA writable_schema = RESET']) {
      assert.throws(() => count(read, 'SELECT g AS n FROM s', change), /schema was changed/, change);
      assert.equal(count(read, 'SELECT a AS n FROM t', change), 3, change);
    }
    assert.equal(count(read, 'SELECT g AS n FROM s', 'INSERT INTO t VALUES (4, 4)'), 3);
  }
});

test('a function takes the place of a built-in one, whatever its arity and the encoding', () => {
  for (const encoding of ['UTF-8', 'UTF-16le', 'UTF-16be']) {
    const db = new Database(':memory:');
    db.exec(`PRAGMA encoding = '${encoding}'; CREATE TABLE t(a)`);
    db.function('LOWER', (_text) => 'exact');
    for (const name of ['upper', 'lower', 'like', 'regexp']) db.function(name, { varargs: true }, () => name);
    const results = column(db, "SELECT upper('a'), lower('a'), 'a' LIKE 'b', 'a' REGEXP 'b'");
    assert.deepEqual(results, ['upper', 'exact', 'like', 'regexp']);
  }
});

test('an iterator that could not give a row does not run its statement again', () => {
  const db = sample();
  const rows = db.prepare('INSERT INTO t(b) VALUES (1) RETURNING 9007199254740993').iterate();
  assert.throws(() => rows.next(), { code: 'ERR_OUT_OF_RANGE' });
  assert.throws(() => rows.next(), /invalidated/);
  assert.deepEqual(column(db, 'SELECT count(*) FROM t'), [4]);
});

test('a backup of the temporary schema outlasts it', async () => {
  const [db, file] = [sample(), `${scratchDir()}/copy.db`];
  db.exec('CREATE TEMP TABLE kept AS SELECT zeroblob(20000) AS a');
  await backup(db, file, { source: 'temp', rate: 1, progress: () => db.exec('PRAGMA temp_store = MEMORY') });
  assert.deepEqual(column(new Database(file), 'SELECT length(a) FROM kept'), [20000]);
});
