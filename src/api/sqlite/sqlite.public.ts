import { backup } from './backup.ts';
import { Database } from './database.ts';
import { Session } from './session.ts';
import { Statement } from './statement.ts';

/** Each list counts up from its first value. */
const numbered: [first: number, names: string][] = [
  [0, 'CHANGESET_OMIT CHANGESET_REPLACE CHANGESET_ABORT'],
  [1, 'CHANGESET_DATA CHANGESET_NOTFOUND CHANGESET_CONFLICT CHANGESET_CONSTRAINT CHANGESET_FOREIGN_KEY'],
  [0, 'OK DENY IGNORE'],
  [1, 'CREATE_INDEX CREATE_TABLE CREATE_TEMP_INDEX CREATE_TEMP_TABLE CREATE_TEMP_TRIGGER CREATE_TEMP_VIEW'],
  [7, 'CREATE_TRIGGER CREATE_VIEW DELETE DROP_INDEX DROP_TABLE DROP_TEMP_INDEX DROP_TEMP_TABLE DROP_TEMP_TRIGGER'],
  [15, 'DROP_TEMP_VIEW DROP_TRIGGER DROP_VIEW INSERT PRAGMA READ SELECT TRANSACTION UPDATE ATTACH DETACH'],
  [26, 'ALTER_TABLE REINDEX ANALYZE CREATE_VTABLE DROP_VTABLE FUNCTION SAVEPOINT'],
  [0, 'COPY'],
  [33, 'RECURSIVE'],
];

const constants = {};
for (const [first, names] of numbered) {
  for (const [i, name] of names.split(' ').entries()) {
    Object.defineProperty(constants, `SQLITE_${name}`, { value: first + i, enumerable: true });
  }
}

export default { Database, DatabaseSync: Database, Statement, StatementSync: Statement, Session, constants, backup };
