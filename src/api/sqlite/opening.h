// Opens databases that behave as Node's do. The library that rondo loads is built with other options, and some of them
// change what queries return, or what an index on lower(name) holds; a file must mean the same under both runtimes.
#pragma once

#include "api/sqlite/connection.h"
#include "base/owned.h"

namespace rondo::sqlite {

using OwnedDb = Owned<sqlite3, sqlite3_close_v2>;

// It is for one thread at a time.
Result<OwnedDb> open_file(const char* path, bool is_read_only);
// As sqlite3_limit, but never above the greatest value that Node allows.
int change_limit(sqlite3* db, int limit, int value);

}  // namespace rondo::sqlite
