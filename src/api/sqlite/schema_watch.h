// A statement that writes points into its table's definition, which SQLite frees if a callback alters the table, or
// rolls back a change of the schema. SQLite tells of that only by refusing to start a statement compiled before it.
#pragma once

#include <sqlite3.h>

#include <vector>

#include "base/owned.h"

namespace rondo::sqlite {

class SchemaWatch {
 public:
  explicit SchemaWatch(sqlite3* db);

  // Whether a write is under way that must not go on. Ask once.
  [[nodiscard]] bool has_upset_a_write();

 private:
  sqlite3* db_;
  // One for each schema that is being written.
  std::vector<Owned<sqlite3_stmt, sqlite3_finalize>> probes_;
};

}  // namespace rondo::sqlite
