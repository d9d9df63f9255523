// node:sqlite, on a database in memory so that the disk does not decide.
const { DatabaseSync } = require('node:sqlite');
const { sum } = require('../inputs.cjs');

const user = (i) => ({ name: `User ${i}`, email: `user${i}@example.com`, age: i % 90, score: i / 8 });

/** Adds `count` users in one transaction. */
function addUsers(db, count) {
  const insert = db.prepare('INSERT INTO users(name, email, age, score) VALUES (:name, :email, :age, :score)');
  db.exec('BEGIN');
  const added = sum(count, (i) => insert.run(user(i)).changes);
  db.exec('COMMIT');
  return added;
}

function database(users) {
  const db = new DatabaseSync(':memory:');
  db.exec('CREATE TABLE users(id INTEGER PRIMARY KEY, name TEXT, email TEXT, age INTEGER, score REAL)');
  addUsers(db, users);
  return db;
}

require('../harness.cjs')({
  'sqlite-insert': ({ times }) => {
    const db = database(0);
    return () => addUsers(db, times(8e4));
  },
  'sqlite-get': ({ times }) => {
    const select = database(1e4).prepare('SELECT * FROM users WHERE id = ?');
    return () => sum(times(1e5), (i) => select.get(1 + ((i * 7919) % 1e4)).age);
  },
  'sqlite-scan': ({ times }) => {
    const select = database(1e4).prepare('SELECT * FROM users WHERE id > ? LIMIT 500');
    return () => sum(times(400), (i) => select.all((i * 97) % 9000).reduce((total, row) => total + row.age, 0));
  },
});
