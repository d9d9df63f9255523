// Some running statements point into a table's definition: those that write, and queries that check the type of a
// STRICT table's generated column. SQLite frees the definition if the program meanwhile alters any table, or rolls back
// a change of the schema. It tells of that only by refusing to start a statement compiled before it.
#pragma once

#include <sqlite3.h>

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "base/owned.h"

namespace rondo::sqlite {

// Finds the queries that check a type. That takes a second compilation, so a tracked statement's answer is kept.
class TypeCheckFinder {
 public:
  void track(sqlite3_stmt* statement) { answers_.emplace(statement, Answer{}); }
  void forget(sqlite3_stmt* statement) { answers_.erase(statement); }
  [[nodiscard]] bool is_one_running(sqlite3* db);

 private:
  struct Answer {
    int compilations = -1;
    bool checks_type = false;
  };

  [[nodiscard]] bool checks_type(sqlite3_stmt* query);

  std::unordered_map<sqlite3_stmt*, Answer> answers_;
};

class SchemaWatch {
 public:
  enum class Guards : uint8_t { kNothing, kWrites, kEverything };

  SchemaWatch(sqlite3* db, Guards guards);

  // Whether a statement is under way that must not go on.
  [[nodiscard]] bool has_upset_one();

 private:
  sqlite3* db_;
  Guards guards_;
  // One for each schema that the guarded statements may be using.
  std::vector<Owned<sqlite3_stmt, sqlite3_finalize>> probes_;
};

}  // namespace rondo::sqlite
